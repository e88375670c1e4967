"""A device for as long as it is in use: connected at first need, leased before it is acted on."""

from contextlib import ExitStack

from tapwright.api.workspace import Workspace
from tapwright.drivers.device import Device
from tapwright.drivers.registry import open_driver
from tapwright.drivers.vault import Vault
from tapwright.storage.locks import Busy, exclusive, file_name


class Connection:
    def __init__(self, name: str, workspace: Workspace) -> None:
        self.name, self.vault = name, Vault()
        self._workspace = workspace
        self._device: Device | None = None
        self._lease: ExitStack | None = None

    @property
    def device(self) -> Device:
        if self._device is None:
            self._device = Device(self.name, open_driver(self.name, self._workspace.home), self.vault)
        return self._device

    def lease(self, run_id: str | None = None) -> None:
        """One run on a device at a time. A run that waits for a person keeps it."""
        if (holder := self._workspace.store.waiting_on(self.name)) not in (None, run_id):
            raise Busy(
                f'{self.name} is kept by the run "{holder}", which waits for a person',
                f"See `tapwright show {holder}`, then answer and resume it, or cancel it.",
            )
        if self._lease is None:
            lease = ExitStack()
            path = self._workspace.home / "devices" / "locks" / file_name(self.name)
            lease.enter_context(exclusive(path, what=f"the device {self.name}"))
            self._lease = lease

    def close(self, *, keep: bool) -> None:
        """Someone who only looked leaves the device as it was found."""
        device, self._device = self._device, None
        try:
            if device:
                device.driver.close(keep=keep or not self._owns(device))
        finally:
            if self._lease:
                self._lease.close()
                self._lease = None

    def _owns(self, device: Device) -> bool:
        if self._lease is None and device.driver.started:
            try:
                self.lease()
            except Busy:
                return False
        return self._lease is not None
