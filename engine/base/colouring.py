"""Numbers as pixels, for the window and for exported images alike."""

import numpy as np

DIVERGING = ("#1b4f8f", "#4a8cc7", "#b5d3e9", "#f7f7f7", "#f6c0a4", "#d9694f", "#8f1226")
SEQUENTIAL = ("#5a2f94", "#3f5aa0", "#2a788e", "#22a884", "#7ad151", "#fde725")  # after viridis
BLUES = ("#f7fafd", "#b5d3e9", "#4a8cc7", "#143d70")
GREYS = ("#000000", "#ffffff")
LUMA = np.array([0.299, 0.587, 0.114])  # how bright red, green and blue look
NO_VALUE = (150, 150, 150)


def ramp(colours: tuple[str, ...], steps: int = 255) -> np.ndarray:
    stops = np.array([list(bytes.fromhex(colour[1:])) for colour in colours])
    places = np.linspace(0, len(stops) - 1, steps)
    channels = [np.interp(places, np.arange(len(stops)), channel) for channel in stops.T]
    return np.column_stack(channels).round().astype(np.uint8)


def levels_of(values: np.ndarray, low: float, high: float, steps: int = 255) -> np.ndarray:
    """From 0 at `low` to steps − 1 at `high`; NaN gets `steps`."""
    scaled = (np.asarray(values, float) - low) * ((steps - 1) / ((high - low) or 1)) + 0.5
    return np.nan_to_num(scaled.clip(0, steps - 1), nan=steps).astype(np.uint8)


def mapped(values: np.ndarray, low: float, high: float, colours: tuple[str, ...]) -> np.ndarray:
    """Red, green and blue for each value. A colour image keeps its own three channels."""
    levels = levels_of(values, low, high)
    if values.ndim == 3:
        return np.append(ramp(GREYS)[:, 0], np.uint8(NO_VALUE[0])).take(levels)
    return np.vstack([ramp(colours), np.array(NO_VALUE, np.uint8)]).take(levels, axis=0)


def reach_of(values: np.ndarray) -> float:
    return float(np.fmax.reduce(np.abs(values), axis=None, initial=0)) or 1.0


def signed_pixels(values: np.ndarray, reach: float | None = None) -> np.ndarray:
    """Zero in the middle of the scale, blue below it and red above."""
    reach = reach or reach_of(values)
    return mapped(values, -reach, reach, DIVERGING)


def brightness_pixels(values: np.ndarray, low: float, high: float) -> np.ndarray:
    return mapped(values, low, high, GREYS)


def on_dark(pixels: np.ndarray, paper: tuple[int, int, int]) -> np.ndarray:
    """The same hues with the lightness turned over, so that white becomes the dark paper."""
    wide = pixels.astype(float)
    turned = wide + 255 - wide.max(axis=-1, keepdims=True) - wide.min(axis=-1, keepdims=True)
    return (paper + turned * (1 - np.divide(paper, 255))).round().astype(np.uint8)


def signed_as_grey(pixels: np.ndarray) -> np.ndarray:
    """Blue to red as black to white, since both ends print equally dark. Other pictures stay."""
    packing, table = [1 << 16, 1 << 8, 1], np.vstack([ramp(DIVERGING), NO_VALUE])
    keys, own = table @ packing, pixels @ packing
    order = np.argsort(keys)
    levels = order.take(np.searchsorted(keys[order], own), mode="clip")
    if (keys[levels] != own).any():
        return pixels
    return np.vstack([ramp(GREYS), np.array(NO_VALUE, np.uint8)]).take(levels, axis=0)
