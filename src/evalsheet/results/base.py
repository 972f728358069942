"""What every record is built from."""

from pydantic import BaseModel, ConfigDict

POOL = "(small groups)"
CROSS_FITTED = "model+cross-fitted"
RECALIBRATIONS = ("model+temperature", "model+platt", "model+isotonic")
Slice = dict[str, str]
Setting = dict[str, float | str]


class Record(BaseModel):
    model_config = ConfigDict(frozen=True, allow_inf_nan=False, defer_build=True)
