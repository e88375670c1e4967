"""A simulated Android phone behind a real adb server. It shows the practice phone's apps."""

from testbeds.android.simulated import SimulatedAndroid

__all__ = ["SimulatedAndroid"]
