"""Tables for the terminal."""


def aligned(rows: list[list[str]]) -> list[str]:
    """A line for each row: the first column flush left, and the others flush right."""
    first, *widths = (max(map(len, column)) for column in zip(*rows, strict=True))
    return ["  ".join([name.ljust(first), *map(str.rjust, cells, widths)]) for name, *cells in rows]
