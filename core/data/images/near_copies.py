"""Which pictures are copies, near copies or shots of one scene, and so must stay in one split.

Each picture is laid over its nearest neighbours. Two photos are linked when their fine detail agrees, which
does not happen by chance. Plain pictures (digits, shapes, products on white) often agree by chance, so they
are linked only when they are far more like each other than like the rest of the set.
"""

import hashlib

import numpy as np

from core.arrays import Array, Floats, Rows
from core.data.images.descriptors import colours, descriptors
from core.data.images.likeness import likeness
from core.data.images.neighbours import nearest
from core.data.images.signatures import resembles, signatures
from core.data.images.thumbnails import photo_like, thumbnails

__all__ = ["near_copy_groups", "resembles", "signatures"]

_NEIGHBOURS = 16
# Every picture is tried against its nearest two, and in a small set against more, up to this many pairs.
_AFFORDABLE_PAIRS = 4000

_FARTHEST_DESCRIPTOR = 0.9
_LEAST_SHARED_DETAIL = 0.45
# With a camera that stood still, a cell that differs by this many grey levels holds another object.
_STILL, _OTHER_OBJECT = 0.3, 15
_MOST_MISMATCH = 0.1
_SAME_PICTURE, _UNMOVED = 0.01, 0.125
# Shares of the distance and of the mismatch to a rival: a neighbour too far down the list to be a copy.
_NEARER_THAN_RIVAL, _BETTER_THAN_RIVAL = 0.55, 0.2


def near_copy_groups(pixels: Array) -> Rows:
    """For each picture (uint8, pictures × height × width × 1 or 3), the first row of its group."""
    first: dict[bytes, int] = {}
    digests = (hashlib.sha256(picture.tobytes()).digest() for picture in pixels)
    originals = np.array([first.setdefault(digest, row) for row, digest in enumerate(digests)], np.int64)
    if len(first) < 2:
        return originals
    distinct, places = np.unique(originals, return_inverse=True)
    comparison = _ComparedPairs(thumbnails(pixels)[distinct], colours(pixels)[distinct])
    return distinct[_chain(comparison)][places]


class _ComparedPairs:
    """Says which neighbours are near copies, among pictures of which no two are identical."""

    def __init__(self, small: Array, colour: Floats) -> None:
        self._small, self._colour = small, colour
        self._is_photo = photo_like(small)
        vectors = descriptors(small, colour)
        self.neighbours, self._distances = nearest(vectors, vectors, min(_NEIGHBOURS, len(small)))
        self._rival_rank = min(_NEIGHBOURS - 1, max(1, len(small) // 3))
        self._rival_mismatches = np.full(len(small), np.nan)

    def near_copies(self, rows: Rows, rank: int) -> Rows:
        """Those of `rows` whose neighbour of this rank is a near copy, the most alike first."""
        others, distance = self.neighbours[rows, rank], self._distances[rows, rank]
        photos = self._is_photo[rows] & self._is_photo[others]
        to_rival = self._distances[:, self._rival_rank]
        stands_out = distance < _NEARER_THAN_RIVAL * np.minimum(to_rival[rows], to_rival[others])
        tried = (distance < _FARTHEST_DESCRIPTOR) & (photos | stands_out | (distance < _SAME_PICTURE))
        rows, others, photos = rows[tried], others[tried], photos[tried]

        alike = likeness(self._small, rows, others, may_mirror=photos)
        mismatch = alike["mismatch"] + self._colour_mismatch(rows, others)
        other_object = (alike["still_share"] > _STILL) & (alike["worst_cell"] > _OTHER_OBJECT)
        linked = photos & (alike["shared_detail"] > _LEAST_SHARED_DETAIL) & ~other_object
        linked |= (alike["moved"] < _UNMOVED) & (mismatch < _SAME_PICTURE)
        unsure = ~linked & (mismatch < _MOST_MISMATCH) & stands_out[tried]
        rivals = np.minimum(self._rival_mismatch(rows[unsure]), self._rival_mismatch(others[unsure]))
        linked[unsure] = mismatch[unsure] < _BETTER_THAN_RIVAL * rivals
        return np.asarray(rows[linked][mismatch[linked].argsort(kind="stable")])

    def _colour_mismatch(self, rows: Rows, others: Rows) -> Floats:
        return np.asarray(((self._colour[rows] - self._colour[others]) ** 2).sum(axis=1))

    def _rival_mismatch(self, rows: Rows) -> Array:
        """How well each picture matches one that merely looks like it. Worked out once, when first needed."""
        new = np.unique(rows[np.isnan(self._rival_mismatches[rows])])
        best = np.full(len(new), np.inf)
        for rank in (self._rival_rank, self._rival_rank * 3 // 4 + 1):
            rivals = self.neighbours[new, min(rank, self._rival_rank)]
            alike = likeness(self._small, new, rivals, may_mirror=np.ones(len(new), bool))
            best = np.minimum(best, alike["mismatch"] + self._colour_mismatch(new, rivals))
        self._rival_mismatches[new] = best
        return self._rival_mismatches[rows]


def _chain(comparison: _ComparedPairs) -> Rows:
    """Join the groups of near copies, nearest neighbours first, and give each row the first of its group."""
    count, ranks = comparison.neighbours.shape
    groups = np.arange(count)
    members = [[row] for row in range(count)]
    for rank in range(ranks):
        others = comparison.neighbours[:, rank]
        worth_trying = groups != groups[others]
        if rank > max(2, _AFFORDABLE_PAIRS // count):
            # Further down its list, a picture goes on only while it keeps finding its own group.
            worth_trying &= (groups[comparison.neighbours[:, rank - 2 : rank]] == groups[:, None]).any(axis=1)
        # A pair of mutual neighbours is tried once.
        mutual = others[others] == np.arange(count)
        worth_trying &= ~(mutual & worth_trying[others] & (others < np.arange(count)))
        for row in comparison.near_copies(np.flatnonzero(worth_trying), rank):
            smaller, larger = sorted(
                (groups[row], groups[others[row]]), key=lambda group: len(members[group])
            )
            if smaller != larger:
                groups[members[smaller]] = larger
                members[larger] += members[smaller]
    _names, firsts, places = np.unique(groups, return_index=True, return_inverse=True)
    return firsts[places].astype(np.int64)
