"""What is known by construction of the profiles in tests/export."""

from .programs import source_path

# Each means something to one of the formats. The last is not UTF-8.
ODD_NAMES = [
    "</script><script>document.title='changed'</script>",
    "<!--<img src=x onerror=\"document.title='changed'\">&amp;",
    "semi;colon",
    "phase 2",
    'quote" back\\slash #1',
    "two\nlines",
    "{{profile}}",
    "größe",
    "bad\udcffbyte",
]


def line_of(text):
    """The number of the line of exported.cpp that has `text`."""
    lines = (source_path("exported.cpp")).read_text().split("\n")
    (number,) = [number for number, line in enumerate(lines, 1) if text in line]
    return number
