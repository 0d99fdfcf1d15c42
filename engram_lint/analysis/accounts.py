"""Accounts for all that a host has: what its model holds, and every other key and file that it reads or keeps."""

from dataclasses import replace

from engram_lint.analysis.holdings import holdings_of, skill_holdings
from engram_lint.analysis.holdings.prompts import prompt_holdings
from engram_lint.analysis.holdings.record import Holding, Key
from engram_lint.analysis.holdings.settings import settings_of
from engram_lint.model import Setup


def account_of(setup: Setup) -> dict[Key, Holding]:
    """All but the files of holdings/files.py. Skills that lie where no host looks count: people install them."""
    held = {key: replace(each, code=each.follow()) if each.follow else each for key, each in holdings_of(setup).items()}
    held |= {each.key: each for each in skill_holdings(setup, loose=True)}
    prompts = {holding.key: holding for holding in prompt_holdings(setup, held)}
    return held | settings_of(setup, held) | prompts
