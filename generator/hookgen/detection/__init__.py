"""Reads a project's languages, package managers, formatters and checks from its own files."""

from hookgen.detection.project import Detection, detect

__all__ = ["Detection", "detect"]
