"""A reader of tally recordings, written from spec/format.md alone."""

from .errors import NotARecording, OverLimit, Refusal, Unsupported
from .recovery import read
from .tables import NotWhole, Recording, load

__all__ = ["NotARecording", "NotWhole", "OverLimit", "Recording", "Refusal", "Unsupported",
           "load", "read"]
