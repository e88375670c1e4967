"""Phone automation that checks its work.

    with tapwright.connect("practice") as phone:
        phone.open("Messages")
        phone.tap("Bob", repeatable=True, expect={"visible": "Message"})

Names load on first use, so that importing the package, and `tapwright --help`, cost next to nothing.
"""

from importlib import import_module

TYPE_CHECKING = False  # importing typing would cost more than the rest of this file
if TYPE_CHECKING:
    from tapwright.agents.config import CollaborationConfig as CollaborationConfig
    from tapwright.api.control import cancel as cancel
    from tapwright.api.control import resume as resume
    from tapwright.api.doctor import devices as devices
    from tapwright.api.doctor import doctor as doctor
    from tapwright.api.phone import Phone as Phone
    from tapwright.api.phone import connect as connect
    from tapwright.api.run import Run as Run
    from tapwright.api.workspace import Workspace as Workspace
    from tapwright.core.conditions import Condition as Condition
    from tapwright.core.conditions import Situation as Situation
    from tapwright.core.conditions import register_condition as register_condition
    from tapwright.core.errors import InputError as InputError
    from tapwright.core.errors import NeedsPerson as NeedsPerson
    from tapwright.core.errors import SetupError as SetupError
    from tapwright.core.errors import StepFailed as StepFailed
    from tapwright.core.errors import TapwrightError as TapwrightError
    from tapwright.core.references import secret as secret
    from tapwright.drivers.port import Driver as Driver
    from tapwright.drivers.registry import register_driver as register_driver
    from tapwright.runtime.config import RuntimeConfig as RuntimeConfig
    from tapwright.workflow.config import WorkflowConfig as WorkflowConfig

__version__ = "0.1.0"

_MODULES = {
    "agents.config": ["CollaborationConfig"],
    "api.control": ["cancel", "resume"],
    "api.doctor": ["devices", "doctor"],
    "api.phone": ["Phone", "connect"],
    "api.run": ["Run"],
    "api.workspace": ["Workspace"],
    "core.conditions": ["Condition", "Situation", "register_condition"],
    "core.errors": ["InputError", "NeedsPerson", "SetupError", "StepFailed", "TapwrightError"],
    "core.references": ["secret"],
    "drivers.port": ["Driver"],
    "drivers.registry": ["register_driver"],
    "runtime.config": ["RuntimeConfig"],
    "workflow.config": ["WorkflowConfig"],
}
_HOMES = {name: module for module, names in _MODULES.items() for name in names}
__all__ = sorted(_HOMES)


def __getattr__(name: str) -> object:
    if name not in _HOMES:
        raise AttributeError(f"module 'tapwright' has no attribute '{name}'")
    return getattr(import_module(f"tapwright.{_HOMES[name]}"), name)


def __dir__() -> list[str]:
    return [*__all__, "__version__"]
