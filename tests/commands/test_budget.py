import json
import shutil

import pytest

from tests.builders import skill
from tests.builders.codex import codex_config, codex_hook
from tests.trees import PROJECT, run, unavailable

FILES = {
    "AGENTS.md": "# Rules\n## Tests\n" + "x" * 382 + "\n",
    "api/AGENTS.md": "## Routes\n" + "y" * 589 + "\n## Errors\nBe kind.\n",
    "web/AGENTS.md": "z" * 100,
    **codex_config("project_doc_max_bytes = 1000"),
    **codex_hook("SessionStart", command="echo 0123456789"),
    **skill(".agents"),
}
# tiktoken names each cached file by the SHA-1 of its address. These two match its pinned hashes for gpt2.
GPT2_FILES = {
    "merges.txt": "6d1cbeee0f20b3d9449abfede4726ed8212e3aee",
    "vocab.json": "6c7ea1a7e38e3a7f062df639a5b80947f075ffe6",
}
# A closed port on this machine, so that a download fails without leaving it.
NO_NETWORK = dict.fromkeys(("HTTPS_PROXY", "https_proxy"), "http://127.0.0.1:9") | {"NO_PROXY": "", "no_proxy": ""}


def test_text(repo, cli):
    assert cli(repo(FILES), "budget").out == (
        "Codex\n\n"
        "  AGENTS.md chain: 1,000 bytes from the root down\n"
        "    AGENTS.md                                      400  ██████░░░░░░░░░░   40%\n"
        "    │  largest: Tests (392), Rules (8)\n"
        "    ├─ api/                                        619  ████████████████  101%\n"
        "    │     largest: Routes (600), Errors (19)\n"
        "    │     cut at line 3, 19 bytes too long; lost: Errors\n"
        "    └─ web/                                        100  ████████░░░░░░░░   50%\n\n"
        "  Skill listing, in tokens\n"
        "    1 skill, of 5,440                               14  ░░░░░░░░░░░░░░░░    0%\n"
        "      largest: audit (14)\n\n"
        "  Hook output, in bytes\n"
        "    SessionStart .codex/hooks.json:6                10  ░░░░░░░░░░░░░░░░    0%\n"
    )


def test_a_path_shows_only_the_chains_through_it(repo, cli):
    (codex,) = json.loads(cli(repo(FILES), "budget", "api", "--format", "json").out)["hosts"]
    (api,) = codex["chains"][0]["below"]
    assert (api["path"], api["chain_bytes"], api["kept_bytes"], api["headings_lost"]) == (
        "api/AGENTS.md",
        1019,
        600,
        ["Errors"],
    )


@pytest.fixture
def gpt2(tmp_path):
    from huggingface_hub import hf_hub_download

    for name, cached in GPT2_FILES.items():
        try:
            shutil.copy(
                hf_hub_download("openai-community/gpt2", name, cache_dir=PROJECT / ".cache/models"), tmp_path / cached
            )
        except OSError as error:
            unavailable(f"the gpt2 vocabulary cannot be downloaded: {error}")
    return {"TIKTOKEN_CACHE_DIR": str(tmp_path)}


def test_tokens_are_counted_by_tiktoken(repo, gpt2):
    root = repo({"AGENTS.md": "Hello world", "api/AGENTS.md": "<|endoftext|>"})
    done = run(root, "budget", "--tokens", "gpt2", "--format", "json", environment=gpt2 | NO_NETWORK)
    tokens = json.loads(done.stdout)["hosts"][0]["tokens"]
    assert (tokens["always"]["instructions"], tokens["on_demand"]["instructions"]) == (2, 7)
    assert "downloads" in done.stderr
    assert (
        "in every conversation         2"
        in run(root, "budget", "--tokens", "gpt2", environment=gpt2 | NO_NETWORK).stdout
    )


def test_a_failed_download_exits_2_and_names_the_cache(repo, tmp_path):
    done = run(repo(FILES), "budget", "--tokens", ".", environment=NO_NETWORK | {"TIKTOKEN_CACHE_DIR": str(tmp_path)})
    assert (done.returncode, "o200k_base" in done.stderr, "TIKTOKEN_CACHE_DIR" in done.stderr) == (2, True, True)


def test_an_unknown_encoding_exits_2(repo, cli):
    assert cli(repo(FILES), "budget", "--tokens", "nonsense").code == 2
