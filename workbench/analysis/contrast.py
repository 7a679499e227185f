"""Two runs on the same seeds, measure by measure."""

from __future__ import annotations

import math
from dataclasses import dataclass

from workbench.estimates.custom import Metrics
from workbench.estimates.frames import Frames
from workbench.estimates.measures import Estimate, estimate, estimate_differences
from workbench.estimates.summary import all_measures


@dataclass(frozen=True)
class Contrast:
    before: Estimate
    after: Estimate
    change: Estimate

    @property
    def scale(self) -> float:
        """How much the metric varies from game to game anyway: its standard deviation, on the wider side.

        A metric that hardly varies gets a floor of a twentieth of its value, or any change would look endless.
        """
        samples = [side.sample for side in (self.before, self.after) if side.sample]
        if self.change.share:
            return 0.5  # as much as a share can vary, so that a rare thing that doubles stays a small change
        return max([1e-9, *(max(math.sqrt(sample.variance), abs(sample.mean) / 20) for sample in samples)])

    @property
    def size(self) -> float:
        """The change in units of `scale`, which lets turns, points and win shares be ranked together."""
        return abs(self.change.value or 0) / self.scale

    @property
    def is_nil(self) -> bool:
        """Whether the metric was the same in every pair of games."""
        sample = self.change.sample
        return sample is None or sample.mean == sample.variance == 0


def contrasts(a: Frames, b: Frames, metrics: Metrics | None) -> list[Contrast]:
    first, second = all_measures(a, metrics, [b]), all_measures(b, metrics, [a])
    before, after = ({each.key: each for each in estimate(side)} for side in (first, second))
    return [Contrast(before[change.key], after[change.key], change) for change in estimate_differences(first, second)]
