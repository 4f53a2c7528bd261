"""Numbers as people write them."""

import math

RAISED = str.maketrans("-0123456789", "⁻⁰¹²³⁴⁵⁶⁷⁸⁹")
LOWERED = str.maketrans("0123456789", "₀₁₂₃₄₅₆₇₈₉")
SMALLEST_PLAIN, LARGEST_PLAIN = 1e-5, 1e12


def readable(value: float, digits: int = 3) -> str:
    """To so many significant digits, but whole numbers in full: 21,939,612, 0.0042, 1.5 × 10⁻⁹."""
    if not math.isfinite(value) or not value:
        return "0" if not value else "–"
    mantissa, power = f"{value:.{digits - 1}e}".split("e")
    if SMALLEST_PLAIN <= abs(value) < LARGEST_PLAIN:
        text = _trimmed(f"{value:,.{max(digits - 1 - int(power), 0)}f}")
    else:
        text = f"{_trimmed(mantissa)} × 10{str(int(power)).translate(RAISED)}"
    return text.replace("-", "−")


def fixed(value: float, decimals: int) -> str:
    """For a column of numbers of one size. What rounds to zero has no sign."""
    return f"{value:z,.{decimals}f}".replace("-", "−")


def lowered(number: int) -> str:
    return str(number).translate(LOWERED)


def _trimmed(text: str) -> str:
    return text.rstrip("0").rstrip(".") if "." in text else text
