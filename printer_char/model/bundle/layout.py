"""A model as the datasets of a bundle, and back from those of any format version."""

import json
from dataclasses import asdict
from typing import cast

import numpy as np

from printer_char.errors import InputError
from printer_char.formats.hdf5 import Archive, Contents, Data, under
from printer_char.formats.hdf5_table import tonal_data
from printer_char.measurements.patches import Patches
from printer_char.measurements.stored import decode_patches, encode_patches, rebuilt
from printer_char.model.bundle import results, version_1
from printer_char.model.bundle.figures import figure_contents
from printer_char.model.ensemble import NETWORKS, Ensemble
from printer_char.model.model import Model
from printer_char.model.networks.layers import Params
from printer_char.model.record import Record
from printer_char.model.sheet_map import SheetMap
from printer_char.printer.profile import ResolvedProfile


def _weights_under(group: str, params: Params) -> Contents:
    return under(group, {name: Data(array) for name, array in params.items()})


def _weights_in(archive: Archive, group: str) -> Params:
    return {name: archive.array(f"{group}/{name}") for name in archive.names(group)}


def encode_model(model: Model) -> Contents:
    ensemble = model.ensemble
    contents = {
        "network": Data(json.dumps({"name": ensemble.network, "has_alpha": ensemble.has_alpha})),
        **_weights_under("params", ensemble.params),
        **_weights_under("distilled", ensemble.distilled or {}),
        "tristimulus_weights": Data(ensemble.weights, "XYZ on 0-100", ("bands", "XYZ")),
        "ceiling": Data(ensemble.ceiling, "reflectance factor", ("bands",)),
        "folds": Data(model.folds, "member", ("patches",)),
        "profile": Data(json.dumps(asdict(model.profile))),
        "record": Data(json.dumps(model.record, allow_nan=False)),
        **encode_patches(model.patches),
        **figure_contents(model),
    }
    if model.inherited is not None:
        contents["inherited"] = tonal_data(model.inherited, 1, "patches")
    if sheet := model.sheet_map:
        contents["sheet/places"] = Data(sheet.places, "page, strip and patch", ("patches", "axes"))
        contents["sheet/tone_values"] = Data(sheet.tone_values, "0-1", ("patches", "channels"))
    return contents


def _ensemble(archive: Archive, patches: Patches) -> Ensemble:
    with archive.decoding("network") as about:
        network = str(about["name"])
        has_alpha = about["has_alpha"]
    if network not in NETWORKS:
        raise InputError(
            f"{archive.name} holds the network {network!r}, which this printer-char does not "
            "know; upgrade printer-char"
        )
    ensemble = Ensemble(
        network=network,
        channels=len(patches.device.channels),
        params=_weights_in(archive, "params"),
        distilled=_weights_in(archive, "distilled") or None,
        weights=archive.array("tristimulus_weights"),
        ceiling=archive.array("ceiling"),
        has_alpha=has_alpha,
    )
    misfit = f"{archive.name}: its weights do not fit the network {network!r}"
    try:
        color = [each.lab(patches.tonals[:1]) for each in (ensemble, ensemble.member(0))]
    except (LookupError, ValueError) as error:
        raise InputError(f"{misfit} ({error!r})") from error
    if not np.isfinite(color).all():
        raise InputError(misfit)
    return ensemble


def _record(archive: Archive) -> Record:
    with archive.decoding("record") as record:
        if missing := Record.__required_keys__ - record.keys():
            raise KeyError(min(missing))
        return cast(Record, version_1.upgraded_record(record) if archive.version == 1 else record)


def _sheet_map(archive: Archive) -> SheetMap | None:
    if not archive.names("sheet"):
        return None
    return SheetMap(archive.array("sheet/places"), archive.array("sheet/tone_values"))


def decode_model(archive: Archive) -> Model:
    patches = decode_patches(archive)
    with archive.decoding("profile") as saved:
        profile = rebuilt(ResolvedProfile, saved)
    return Model(
        ensemble=_ensemble(archive, patches),
        patches=patches,
        folds=archive.array("folds"),
        profile=profile,
        record=_record(archive),
        inherited=archive.array("inherited") if "inherited" in archive else None,
        sheet_map=_sheet_map(archive),
        stored_audit=results.stored_audit(archive),
    )
