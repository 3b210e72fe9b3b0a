import pytest

from earlybell.refusal import Refusal
from earlybell.settings import load_settings


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ('[grading]\n\nrepeets = "all"', ["line 3", "grading.repeets", "Did you mean repeats?"]),
        ('[gradng]\nscale = "ects"', ["line 1", "Did you mean grading?"]),
        ('scale = "ects"', ["belongs under another heading"]),
        ('[grading]\nscale = "us"', ["line 2", "'us'", "us-letter"]),
        ("[grading]\nscale = ects", ["line 2", "quotes"]),
        ("[grading]\nminimum = 0", ["maximum and pass_mark"]),
        ("[[standing.rules]]\nminimum_pace = 67", ["line 2", "67", "less than or equal to 1"]),
        ("[warnings.shares]\nred = 0.6\nyellow = 0.6", ["add up to more than 1"]),
    ],
)
def test_a_mistake_is_named_with_its_line_and_fix(campus, text, words):
    with pytest.raises(Refusal) as refusal:
        load_settings(campus.settings(text).project.settings_file)
    assert [word for word in ["earlybell.toml", *words] if word not in str(refusal.value)] == []


def test_a_file_saved_by_notepad_is_read(campus):
    campus.project.settings_file.write_bytes(b'\xef\xbb\xbf[grading]\r\nscale = "ects"\r\n')
    assert load_settings(campus.project.settings_file).grading.scale == "ects"
