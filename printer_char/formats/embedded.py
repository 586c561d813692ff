"""Moved to `formats.kinds.embedded`."""

from printer_char.formats.kinds.embedded import is_profile, profile_tag

__all__ = ["is_profile", "profile_tag"]
