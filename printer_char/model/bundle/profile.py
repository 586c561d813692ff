"""A printer profile as the contents of a bundle."""

import json
from dataclasses import asdict

from printer_char.colorimetry.weights import Viewing
from printer_char.formats.hdf5 import Archive, Content
from printer_char.measurements.stored import frozen
from printer_char.printer.profile import Relation, ResolvedProfile, Tolerances, TrainingSettings


def encode_profile(profile: ResolvedProfile) -> dict[str, Content]:
    return {"profile": json.dumps(asdict(profile))}


def decode_profile(archive: Archive) -> ResolvedProfile:
    fields = json.loads(archive.text("profile"), object_hook=frozen)
    fields["relations"] = tuple(Relation(**relation) for relation in fields["relations"])
    fields["viewing"] = Viewing(**fields["viewing"])
    fields["training"] = TrainingSettings(**fields["training"])
    fields["tolerances"] = Tolerances(**fields["tolerances"])
    return ResolvedProfile(**fields)
