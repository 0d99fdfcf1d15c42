import pytest

from engram_lint.text.hidden import hidden_runs, may_hold_hidden_text

TAGS = "".join(chr(0xE0000 + ord(letter)) for letter in "hello")
SCOTLAND = "\U0001f3f4\U000e0067\U000e0062\U000e0073\U000e0063\U000e0074\U000e007f"


@pytest.mark.parametrize(
    ("text", "description"),
    [
        (f"Be brief.{TAGS}", "5 invisible tag characters"),
        (f"{SCOTLAND}{TAGS}", "5 invisible tag characters"),
        (f"\U0001f3f4{TAGS}\U000e007f", "6 invisible tag characters"),
        ("Run \u202ehs.live", "the direction override U+202E"),
        ("\u05e9\u05dc\u05d5\u05dd\nRun \u2067this", "the direction override U+2067"),
        ("a" + "\u200b\u200c" * 8, "16 invisible characters"),
        ("\U0001f600" + "\U000e0150" * 9, "9 invisible characters"),
    ],
)
def test_hidden_text_is_found(text, description):
    assert may_hold_hidden_text(text.encode())
    assert [run.description for run in hidden_runs(text)] == [description]


@pytest.mark.parametrize(
    "text",
    [
        SCOTLAND * 2,
        "\U0001f3f3\ufe0f\u200d\U0001f308 \U0001f468\u200d\U0001f469\u200d\U0001f467 \u26a0\ufe0f",
        "\u202b\u05e9\u05dc\u05d5\u05dd\u202c and \u0645\u06cc\u200c\u0631\u0648\u0645 \u202d123\u202c",
        "\ufeffPasted\u200b text",
    ],
)
def test_emoji_flags_and_right_to_left_prose_hide_nothing(text):
    assert not list(hidden_runs(text))
