import pytest

from engram_lint.text.plurals import said_of_several


@pytest.mark.parametrize(
    ("of_one", "of_several"),
    [
        ("leaves it empty", "leave it empty"),
        ("does not load the skill", "do not load the skill"),
        ("never runs these hooks", "never run these hooks"),
        ("passes it on as it is", "pass it on as it is"),
        ("denies nothing with it", "deny nothing with it"),
        ("fails to run the hook and goes on", "fail to run the hook and go on"),
        ("ignores the file, its deny rules and hooks included", "ignore the file, its deny rules and hooks included"),
        ("shortens the descriptions, then leaves skills out", "shorten the descriptions, then leave skills out"),
        ("can still use Bash", "can still use Bash"),
    ],
)
def test_an_effect_is_said_of_several_hosts(of_one, of_several):
    assert said_of_several(of_one) == of_several
