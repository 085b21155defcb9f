"""Rounds a number so that a small change in it seldom shows."""


def two_figures(number: float) -> float:
    return float(f"{number:.2g}")
