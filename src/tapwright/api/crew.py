"""The model clients of a Phone, and the runners that use them."""

from tapwright.agents.collab_runner import CollaborativeTaskRunner
from tapwright.agents.config import CollaborationConfig
from tapwright.agents.observer import Observer
from tapwright.agents.reflector import Reflector
from tapwright.agents.verifier import Verifier
from tapwright.runtime.executor import Executor
from tapwright.runtime.planner import Planner
from tapwright.runtime.task import TaskRunner
from tapwright.semantic.enrichment import Enricher
from tapwright.semantic.llm_client import LLMClient


class Crew:
    def __init__(self, model: str | None, config: CollaborationConfig, timeout: float) -> None:
        """Roles with the same model share a connection."""
        self.config = config
        self._timeout = timeout
        self._clients: dict[str | None, LLMClient] = {}
        self._planner = self._client(model)
        self._verifier = self._client(config.verifier_model or model)
        self._reflector = self._client(config.reflector_model or model)
        self._observer = self._client(config.observer_model) if config.observer_model else None

    def check(self, *, plans: bool, collaborates: bool) -> None:
        """Raises SetupError for a model or key that this run would need and lacks."""
        roles = [self._verifier, self._reflector, self._observer] if collaborates else []
        for client in filter(None, [self._planner if plans else None, *roles]):
            client.check()

    def runner(self, executor: Executor) -> CollaborativeTaskRunner:
        observer = Observer(
            executor.journal.timeline, enricher=Enricher(self._observer) if self._observer else None
        )
        tasks = TaskRunner(Planner(self._planner), executor)
        return CollaborativeTaskRunner(
            tasks, observer, Verifier(self._verifier), Reflector(self._reflector), self.config
        )

    def close(self) -> None:
        for client in self._clients.values():
            client.close()

    def _client(self, model: str | None) -> LLMClient:
        return self._clients.setdefault(model, LLMClient(model, timeout=self._timeout))
