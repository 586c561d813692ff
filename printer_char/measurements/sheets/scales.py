"""Settling the scales that a table leaves open: by the chart that it belongs to, by a guess last.

Each is decided once for a sheet, so that one mistyped value is an error and not a new scale.
"""

from dataclasses import replace
from numbers import Real

import numpy as np

from printer_char.arrays import Floats
from printer_char.colorimetry.cielab import lab_to_xyz, xyz_to_lab
from printer_char.errors import InputError
from printer_char.formats.channels import is_in_percent_by_name
from printer_char.measurements.arguments import require
from printer_char.measurements.channels import match_channels
from printer_char.measurements.patches import Device
from printer_char.measurements.sheets.sheet import Sheet
from printer_char.neighbors import nearest

SLACK = 1e-4  # Of a full channel: what rounding in another program may add.
_DEVICE_SCALES = (1, 100, 255, 65535)
_NEARLY_FULL = 0.75
_FEW_PATCHES = 20  # Fewer can all be light tints by chance.
_FEWEST_WITNESSES = 5  # Fewer readings cannot speak against a known scale.
_MOST_COMPARED = 200
_CLEARLY_CLOSER = 0.5  # A ratio of misfits.
_PLAIN_MISFIT = 10  # In dE76: below it, a patch is only as far off as its neighbor is.

_HIGHEST_FACTOR = 3  # Fluorescent inks come near it, in a few bands.
_LIGHTEST_FACTOR = 1.3  # Over half the spectrum.
_DARKEST_PERCENT = 0.08  # A density of 3.1, which no print passes.
_NEAR_RECIPE = 0.5  # In full channels: so near a recipe, none is many times as light.
_LIGHT_INK = 0.5  # In full channels: so little never prints black.
_HALFWAY = 20  # From 1 to 100, leaning to 1: a neighbor in the shadows may be far darker.
_FLAT = 3  # A black's lightest bands over its darkest.
_BLACK = 12  # The L* of 1.4 %.


def check_scale(scale: float | None) -> None:
    require(Real, scale=scale)
    if scale is not None and not 0 < scale < 1e9:
        raise InputError(
            f"`scale={scale:g}` is not the device value of a full channel, such as 100"
        )


def _is_mostly_percent(values: Floats) -> bool:
    measured = values[~np.isnan(values)]
    return bool(np.count_nonzero(measured > _HIGHEST_FACTOR) > measured.size / 20)


def alpha_scale(values: Floats) -> float:
    return 100 if _is_mostly_percent(values) else 1


def evident_reading_scale(values: Floats) -> float | None:
    """1 or 100, if spectra or XYZ (n, bands) can be those of a print on only one of them."""
    if _is_mostly_percent(values):
        return 100
    if values.mean(axis=1).min() < _DARKEST_PERCENT:
        return 1
    low, middle = np.percentile(values, [10, 50], axis=1)
    if low.min() < _DARKEST_PERCENT:
        return 1
    return 100 if _LIGHTEST_FACTOR < middle.max() <= _HIGHEST_FACTOR else None


def reading_scale_for(values: Floats, expected: Floats) -> float:
    """The scale that brings readings (n, bands) nearer, as a ratio, to the Lab expected of them."""
    luminance = lab_to_xyz(expected, np.ones(3))[:, 1]
    return 100 if np.median(values.mean(axis=1) - _HALFWAY * luminance) > 0 else 1


def _darkened(lab: Floats) -> Floats:
    """The color of readings that are a hundredth as high."""
    darker: Floats = xyz_to_lab(lab_to_xyz(lab, np.ones(3)) / 100, np.ones(3))
    return darker


def put_on_scale(sheet: Sheet, scale: float) -> None:
    """Turn the sheet's own device values into tonals on 0-1."""
    assert sheet.device and sheet.tonals is not None  # noqa: PT018
    tonals = sheet.tonals / scale
    for is_outside, place in zip(
        (tonals.min() < -SLACK, tonals.max() > 1 + SLACK), sheet.extremes, strict=True
    ):
        if is_outside:
            raise InputError(
                f"{place} is outside 0-{scale:g}; correct it, or give a full channel's value "
                "with `scale`"
            )
    sheet.device = replace(sheet.device, scale=scale)
    sheet.tonals = tonals.clip(0, 1)
    sheet.decisions.insert(0, f"{sheet.source}: device values on 0-{scale:g}")


def _suggested_scale(values: Floats, additive: bool) -> float | None:
    """The least usual scale that more values reach than exceed."""
    highest = values.max()
    if highest <= 0:
        return 255 if additive else 100
    for scale in _DEVICE_SCALES:
        full = np.count_nonzero(np.abs(values - scale) <= scale * SLACK)
        if np.count_nonzero(values > scale * (1 + SLACK)) >= (full or 1):
            continue
        usual = scale == 1 or (scale == 100 and not additive)
        if full or usual or highest > scale * _NEARLY_FULL:
            return scale
    return None


def _is_borne_out(sheet: Sheet, device: Device, values: Floats) -> bool:
    """Whether values of up to 100 are in percent, and not the low end of 0-255."""
    if device.additive and sheet.lab is not None:
        level = values.mean(axis=1)  # In percent it is about the L*; of 255, the L* is half that.
        if (light := level > 50).any():
            return bool(np.median(sheet.lab[light, 0] / level[light]) > 0.65)
    highest = values.max()
    if highest == 0 or highest >= 100 or is_in_percent_by_name(device):
        return True
    return len(values) >= _FEW_PATCHES and highest > 100 * _NEARLY_FULL


def _guessed_scale(sheet: Sheet, device: Device, values: Floats) -> float:
    scale = _suggested_scale(values, device.additive)
    if not scale or (scale == 100 and not _is_borne_out(sheet, device, values)):
        raise InputError(
            f"{sheet.source}: the device values reach {values.max():g}, which leaves their scale "
            "unclear; give the value of a full channel with `scale`"
        )
    return scale


def _misfit(sheet: Sheet, tonals: Floats, known: Sheet) -> float:
    """The median dE76 between the sheet's colors and those of the nearest known recipes."""
    assert sheet.lab is not None and known.lab is not None and known.tonals is not None  # noqa: PT018
    some = slice(None, None, -(-sheet.rows // _MOST_COMPARED))
    expected = known.lab[nearest(tonals[some], known.tonals)[1][:, 0]]
    colors = [sheet.lab[some], *[_darkened(sheet.lab[some])] * sheet.may_be_percent]
    return min(float(np.median(np.linalg.norm(lab - expected, axis=1))) for lab in colors)


def _scale_like(sheet: Sheet, values: Floats, known: Sheet, device: Device) -> float:
    """The known device's scale, unless the sheet plainly has another. `values` are in its order."""
    usual = device.scale
    own = _suggested_scale(values, device.additive) or usual
    reaching = values.max(axis=0) >= own * (1 - SLACK)
    if (beyond := np.mean(values > usual * (1 + SLACK))) > 0:
        return own if reaching.any() or beyond > 0.1 else usual  # Or else it is a typo.
    if sheet.lab is None or known.lab is None:
        is_whole = reaching.all() and (own != 100 or _is_borne_out(sheet, device, values))
        return own if is_whole or own == 1 else usual
    rivals = {scale for scale in _DEVICE_SCALES if values.max() <= scale} | {own, usual}
    misfits = {scale: _misfit(sheet, values / scale, known) for scale in rivals}
    best = min(misfits, key=misfits.__getitem__)
    if misfits[usual] < _PLAIN_MISFIT or misfits[best] >= _CLEARLY_CLOSER * misfits[usual]:
        return usual
    if best == own and (reaching.any() or own == 1):
        return own
    if sheet.rows < _FEWEST_WITNESSES:
        return usual
    raise InputError(
        f"{sheet.source}: its colors fit device values on 0-{best:g}, but {known.source} is on "
        f"0-{usual:g}; give the value of a full channel with `scale`"
    )


def _channel_order(sheet: Sheet, known: Sheet | None) -> list[int] | None:
    if known and known.device and sheet.device:
        return match_channels(known.device, sheet.device)
    return None


def _scale_by_neighbors(sheet: Sheet, readings: Floats, known: Sheet) -> float | None:
    order = _channel_order(sheet, known)
    if not order or sheet.tonals is None or known.tonals is None or known.lab is None:
        return None
    distances, rows = nearest(sheet.tonals[:_MOST_COMPARED, order], known.tonals)
    near = np.flatnonzero(distances[:, 0] < _NEAR_RECIPE)
    return reading_scale_for(readings[near], known.lab[rows[near, 0]]) if len(near) else None


def _scale_by_shape(sheet: Sheet, known: Sheet) -> float | None:
    """For spectra with no device values: the scale on which they are like some known patch."""
    if sheet.tonals is not None or sheet.spectra is None or known.spectra is None:
        return None
    assert sheet.wavelengths is not None and known.wavelengths is not None  # noqa: PT018
    _, own, theirs = np.intersect1d(sheet.wavelengths, known.wavelengths, return_indices=True)
    logs = np.log(known.spectra[:, theirs].clip(_DARKEST_PERCENT / 100))
    spectra = sheet.spectra[:_MOST_COMPARED, own].clip(_DARKEST_PERCENT)
    as_factors, as_percent = (np.median(nearest(np.log(spectra / s), logs)[0]) for s in (1, 100))
    if min(as_factors, as_percent) > _CLEARLY_CLOSER * max(as_factors, as_percent):
        return None
    return 1 if as_factors < as_percent else 100


def _cannot_be_blacks(sheet: Sheet, readings: Floats) -> bool:
    if sheet.device and sheet.tonals is not None:
        ink = 1 - sheet.tonals.mean(axis=1) if sheet.device.additive else sheet.tonals.sum(axis=1)
        if ink.min() <= _LIGHT_INK:
            return True
    low, high = np.percentile(readings, [10, 90], axis=1)
    return bool((high > _FLAT * low).any() and readings.max() < _LIGHTEST_FACTOR)


def _open_reading_scale(sheet: Sheet, lab: Floats, known: Sheet | None) -> float:
    readings = lab_to_xyz(lab, np.ones(3)) if sheet.spectra is None else sheet.spectra
    if known and (
        scale := _scale_by_neighbors(sheet, readings, known) or _scale_by_shape(sheet, known)
    ):
        return scale
    if _cannot_be_blacks(sheet, readings):
        return 1
    if known and known.reading_scale:
        return known.reading_scale
    raise InputError(
        f"{sheet.source}: the readings may be light colors on 0-1, or blacks in percent; "
        "say which with `reading_scale=1` or `reading_scale=100`"
    )


def settle_device(sheet: Sheet, known: Sheet | None) -> None:
    """`known` is a settled sheet of the same printer, or just its device."""
    if not sheet.device or sheet.device.scale or sheet.tonals is None:
        return
    if known and known.device and (order := _channel_order(sheet, known)):
        put_on_scale(sheet, _scale_like(sheet, sheet.tonals[:, order], known, known.device))
    else:
        put_on_scale(sheet, _guessed_scale(sheet, sheet.device, sheet.tonals))
        sheet.scale_is_guessed = True


def settle_readings(sheet: Sheet, known: Sheet | None) -> None:
    """Settle the device first: its values help to tell."""
    if sheet.lab is None or not sheet.reading_scale:
        return
    if sheet.may_be_percent and _open_reading_scale(sheet, sheet.lab, known) == 100:
        sheet.reading_scale = 100
        sheet.lab = _darkened(sheet.lab)
        sheet.spectra = None if sheet.spectra is None else sheet.spectra / 100
    sheet.may_be_percent = False
    what = "XYZ" if sheet.spectra is None else "spectra"
    sheet.decisions.append(f"{sheet.source}: {what} on 0-{sheet.reading_scale:g}")
    if sheet.reading_scale == 100 and sheet.device and sheet.tonals is not None:
        has_substrate = (sheet.tonals == sheet.device.additive).all(axis=1).any()
        if has_substrate and sheet.lab[:, 0].max() < _BLACK:
            raise InputError(
                f"{sheet.source}: read in percent, even the unprinted patch is black; if the "
                f"{what} are on 0-1, give `reading_scale=1`"
            )
