"""Which functions are hot, and what each has met. Profiles are kept on disk, so a later run starts with fast code.

profiles.settle(least)    gives the profiles that have that much heat, and keeps what they have learned
"""

import ast
import hashlib

from steelyard.simulator.compiled.cache import SealedFiles
from steelyard.simulator.native.space import Space
from steelyard.simulator.native.translate.learning import Profile
from steelyard.simulator.native.translate.sources import Source

_PLACES = 4
"""A function has at most so many places for each node of its syntax. Any more are compiled in the general way."""


class Profiles:
    def __init__(self, space: Space, files: SealedFiles | None) -> None:
        self._space, self._files, self._all = space, files, dict[Source, Profile]()

    def of(self, source: Source) -> Profile:
        if source not in self._all:
            size, written = 8 + _PLACES * source.size, ast.dump(source.node) + getattr(source.receiver, "__name__", "")
            made = self._all[source] = Profile(
                self._space.table(size), size, hashlib.sha256(written.encode()).hexdigest()
            )
            if self._files and (kept := self._files.load(made.name)):
                made.ways, made.is_hot = kept
                self._space.write(made.address, kept[0])
        return self._all[source]

    def has_run(self, source: Source) -> bool:
        """Whether anything is known of a function. If so, it is kept from now on."""
        if (profile := self.of(source)).ways is None and self._space.get(profile.address):
            self._keep(profile)
        return profile.ways is not None

    def settle(self, least: int) -> set[Profile]:
        hot = {profile for profile in self._all.values() if self._space.get(profile.address) >= least}
        for profile in hot:
            profile.is_hot = True
            self._keep(profile)
        return hot

    def _keep(self, profile: Profile) -> None:
        self._space.put(profile.address, 0, 0)
        profile.ways = self._space.read(profile.address, profile.size)
        if self._files:
            self._files.save(profile.name, (profile.ways, profile.is_hot))
