"""The skill file format."""

from typing import Annotated, Self

from pydantic import Field, model_validator

from tapwright.core.schema import Model, Name, Text
from tapwright.skills.names import check_names, stored_names
from tapwright.skills.parameters import Parameters
from tapwright.tools.action import AnyAction

FORMAT = 1
Format = Annotated[int, Field(ge=1, le=FORMAT, description="The version of the file format.")]


class FlowTemplateSkill(Model):
    """A list of actions with parameters."""

    format: Format = 1
    name: Name
    description: Text = ""
    parameters: Parameters = {}
    steps: tuple[AnyAction, ...] = Field(min_length=1)

    @model_validator(mode="after")
    def _names_are_known(self) -> Self:
        known = set(self.parameters)
        ever = known | self.outputs
        for index, step in enumerate(self.steps):
            check_names(step, known, ever, ("steps", index))
            known |= stored_names(step)
        return self

    @property
    def outputs(self) -> set[str]:
        """The variables that it reads into, which the run keeps."""
        return set().union(*map(stored_names, self.steps))
