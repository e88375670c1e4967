"""The port through which a platform's raw tree, or its pixels, becomes a Scene."""

from typing import Protocol, TypeVar

from tapwright.core.scene import Scene

Raw_contra = TypeVar("Raw_contra", contravariant=True)


class PerceptionProvider(Protocol[Raw_contra]):
    def perceive(self, raw: Raw_contra) -> Scene:
        """Raise DeviceError for input that cannot be read; never pass it off as an empty screen."""
