"""Knowing a sample again, in whichever file, order or split it turns up."""

import hashlib
from dataclasses import dataclass, field

import msgspec
import numpy as np

from core.arrays import Array, Rows
from core.data.chains import connected

_ROWS_AT_ONCE = 4096


def _no_fingerprints() -> np.ndarray:
    return np.zeros(0, np.uint64)


def _no_signatures() -> np.ndarray:
    return np.zeros((0, 0), np.uint64)


class Seen(msgspec.Struct, frozen=True, kw_only=True, eq=False):
    """A set of samples, such as those that some weights trained on. It holds hashes, never the samples."""

    # Sorted, with no repeats.
    fingerprints: np.ndarray = msgspec.field(default_factory=_no_fingerprints)
    # A perceptual hash for each photo, by which a near copy is known too.
    signatures: np.ndarray = msgspec.field(default_factory=_no_signatures)

    def __post_init__(self) -> None:
        if self.fingerprints.dtype != np.uint64 or self.fingerprints.ndim != 1:
            raise ValueError("fingerprints")
        if self.signatures.dtype != np.uint64 or self.signatures.ndim != 2:
            raise ValueError("signatures")

    def __bool__(self) -> bool:
        return bool(self.fingerprints.size or self.signatures.size)

    def __or__(self, other: "Seen") -> "Seen":
        new = other - self
        if not self or not new:
            return self or other
        photos = [each.signatures for each in (self, new) if each.signatures.size]
        return Seen(
            fingerprints=_distinct(np.concatenate([self.fingerprints, new.fingerprints])),
            signatures=np.concatenate(photos) if photos else _no_signatures(),
        )

    def __sub__(self, other: "Seen") -> "Seen":
        known = set(map(bytes, other.signatures))
        is_new = np.array([bytes(signature) not in known for signature in self.signatures], bool)
        return Seen(
            fingerprints=self.fingerprints[~other.holds(self.fingerprints)],
            signatures=self.signatures[is_new],
        )

    def holds(self, fingerprints: Array) -> Array:
        """For each of them, whether it is in this set."""
        if not self.fingerprints.size:
            return np.zeros(fingerprints.shape, bool)
        places = np.searchsorted(self.fingerprints, fingerprints)
        return np.asarray(self.fingerprints.take(places, mode="clip") == fingerprints)


@dataclass(frozen=True, eq=False)
class Identity:
    """Which samples a dataset holds, and which of them belong together."""

    # A few for each sample: of its contents, of its writer or its subject. 0 stands for none.
    fingerprints: Array
    # Samples with the same number stay in one split: copies, a burst of photos, a subject, a moment.
    groups: Rows
    # For photos only.
    signatures: Array = field(default_factory=_no_signatures)
    # Each drawing's named writer, where the split does not keep writers apart. Weights remember them anyway.
    writers: Array = field(default_factory=_no_fingerprints)

    def of(self, rows: Rows) -> Seen:
        writers = self.writers[rows] if self.writers.size else self.writers
        fingerprints = _distinct(np.append(self.fingerprints[rows], writers))
        signatures = self.signatures[rows] if self.signatures.size else self.signatures
        return Seen(fingerprints=fingerprints[fingerprints != 0], signatures=signatures)

    def is_seen(self, seen: Seen) -> Array:
        """For each sample, whether it or any other of its group is among `seen`."""
        found = seen.holds(self.fingerprints).any(axis=1)
        if self.signatures.size and self.signatures.shape[1:] == seen.signatures.shape[1:]:
            from core.data.images.near_copies import resembles

            found |= resembles(self.signatures, seen.signatures)
        return np.isin(self.groups, self.groups[found])


def _distinct(values: Array) -> Array:
    """`np.unique` hashes first, which takes many times as long on numbers that are hashes already."""
    ordered = np.sort(values)
    is_first = np.ones(len(ordered), bool)
    is_first[1:] = ordered[1:] != ordered[:-1]
    return np.asarray(ordered[is_first])


def content_fingerprints(samples: Array) -> Array:
    """A column with a 64-bit hash of each sample's bytes, the same on every computer."""
    size = int(np.prod(samples.shape[1:])) * samples.itemsize
    words = -(-size // 4)
    # A sum of 32-bit words, each times a fixed random number: a multilinear hash.
    multipliers = np.frombuffer(hashlib.shake_128(b"%d" % size).digest(8 * (words + 1)), "<u8")
    hashes = np.empty(len(samples), np.uint64)
    for first in range(0, len(samples), _ROWS_AT_ONCE):
        piece = np.ascontiguousarray(samples[first : first + _ROWS_AT_ONCE])
        padded = np.zeros((len(piece), 4 * words), np.uint8)
        padded[:, :size] = piece.reshape(len(piece), -1).view(np.uint8)
        hashes[first : first + len(piece)] = np.einsum("ij,j->i", padded.view("<u4"), multipliers[1:])
    hashes += multipliers[0]
    return hashes[:, None]


def each_alone(samples: Array) -> Identity:
    return Identity(content_fingerprints(samples), np.arange(len(samples)))


def groups_by_key(keys: Array) -> Rows:
    """Samples with the same key are together, and one with none, which is 0, stands alone."""
    return merged_groups(np.where(keys == 0, np.arange(len(keys), dtype=np.uint64), keys))


def merged_groups(*groupings: Array) -> Rows:
    """Samples that are together in any of the groupings end up together, under the number of the first."""
    rows = np.arange(len(groupings[0]))
    firsts = []
    for grouping in groupings:
        _numbers, first, places = np.unique(grouping, return_index=True, return_inverse=True)
        firsts.append(first[places])
    return connected(len(rows), np.tile(rows, len(groupings)), np.concatenate(firsts))
