"""Taking up a stored run, on the device where it began."""

from contextlib import closing

from tapwright.api.phone import Phone
from tapwright.api.run import Run
from tapwright.api.workspace import Location, Workspace
from tapwright.core.errors import SetupError
from tapwright.core.events import Listener, ignore
from tapwright.core.models import Status
from tapwright.storage.locks import Busy


def resume(
    run_id: str,
    *,
    model: str | None = None,
    home: Location | None = None,
    unattended: bool = False,
    on_event: Listener = ignore,
) -> Run:
    with closing(Workspace(home)) as workspace:
        device = workspace.store.get(run_id).device
    with Phone(device, model=model, home=home, on_event=on_event) as phone:
        return phone.resume(run_id, unattended=unattended)


def cancel(run_id: str, *, home: Location | None = None, on_event: Listener = ignore) -> Run:
    """A live run stops before its next action. Any other is taken up here, to do its `finally` steps."""
    with closing(Workspace(home)) as workspace:
        if workspace.store.get(run_id).status.ended:
            return workspace.show(run_id)
        workspace.store.request_cancel(run_id)
        try:
            return resume(run_id, home=home, unattended=True, on_event=on_event)
        except SetupError as error:
            _end_without_device(workspace, run_id, error)
        return workspace.show(run_id)


def _end_without_device(workspace: Workspace, run_id: str, error: SetupError) -> None:
    try:
        with workspace.store.claim(run_id):
            run = workspace.store.get(run_id)
            if not run.status.ended:
                run.status, run.failure_reason = (
                    Status.CANCELLED,
                    f"nothing was tidied up, because {error.cause}",
                )
                workspace.store.checkpoint(run)
    except Busy:
        pass  # its own process will see the request
