"""A perceptual hash of each picture, by which saved weights recognise the pictures that they trained on.

Signatures are stored in files, so how they are made must never change. Each bit says on which side of a fixed
random plane the picture's coarse layout lies (Charikar's SimHash), so the number of bits that differ measures
the angle between two layouts. They hold only the mean colour, and nothing finer than a twelfth of the side.
"""

import hashlib

import numpy as np
from numpy.typing import NDArray

from core.arrays import Array
from core.data.images.neighbours import nearest
from core.data.images.thumbnails import SIDE, batches, photo_like, resizing, thumbnails

Signatures = NDArray[np.uint64]

# A signature is 256 bits of hash and then these bytes, as five little-endian words.
_BRIGHTNESS, _CONTRAST, _IS_PHOTO, _READ_AT, _CHANNELS, _RED, _BLUE = range(32, 39)
_WORDS = 5
_TERMS = 12
_NEIGHBOURS = 8

# Bits apart. Unrelated pictures are about 128 apart, and digits that look alike as few as 12.
_SAME_PICTURE, _PLAIN_COPY, _PHOTO_COPY = 7, 45, 68
# How far off the last of the neighbours must be, to show that the set has no look-alikes.
_PLAIN_RIVAL, _PHOTO_RIVAL = 88, 60
_ENOUGH_TO_TELL = 100
# A picture read at a few pixels has lost detail, so it is allowed further from its larger self.
_SMALL_SIDES, _SMALL_TOLERANCES = (8, 10, 12, 16, 32, 48), (80, 50, 32, 18, 14, _SAME_PICTURE)


def signatures(pixels: Array) -> Signatures:
    """Pictures × 5, from uint8 pictures × height × width × 1 or 3."""
    small = thumbnails(pixels)
    cosines = np.rint(256 * _cosines(SIDE))
    gains = np.outer(_gains(pixels.shape[1]), _gains(pixels.shape[2]))
    planes = _planes()
    packed = np.zeros((len(small), 8 * _WORDS), np.uint8)
    for batch in batches(len(small), SIDE * SIDE):
        # Whole numbers throughout, which float64 holds exactly.
        grey = small[batch].astype(np.float64)
        brightness = np.rint(grey.mean(axis=(1, 2)))
        grey -= brightness[:, None, None]
        terms = np.rint(cosines @ grey @ cosines.T / 2**16) * gains
        packed[batch, :32] = np.packbits(terms.reshape(len(grey), -1) @ planes > 0, axis=1)
        packed[batch, _BRIGHTNESS] = brightness
        packed[batch, _CONTRAST] = (abs(terms[:, :4, :4]).sum(axis=(1, 2)) // 2**20).clip(max=255)
        totals = pixels[batch].sum(axis=1, dtype=np.uint32).sum(axis=1)
        packed[batch, [_RED, _BLUE]] = totals[:, [0, -1]] // (pixels.shape[1] * pixels.shape[2])
    packed[:, _CHANNELS] = pixels.shape[3]
    packed[:, _IS_PHOTO] = photo_like(small)
    packed[:, _READ_AT] = min(*pixels.shape[1:3], 255)
    return packed.view("<u8").astype(np.uint64)


def _cosines(length: int) -> Array:
    return np.cos(np.pi * np.arange(_TERMS)[:, None] * (np.arange(length) + 0.5) / length)


def _gains(length: int) -> Array:
    """What gives each term back the strength that it lost in the resize to `length`, and then to `SIDE`."""
    terms = np.arange(_TERMS)
    resized = _cosines(length) @ resizing(length).T / 256
    kept = np.vecdot(resized, _cosines(SIDE)) / np.vecdot(_cosines(SIDE), _cosines(SIDE))
    kept *= np.sinc(terms / (2 * length)) ** 2
    return np.where(terms < length, np.rint(32 / kept.clip(0.1)), 0)


def _planes() -> Array:
    """Terms × bits. NumPy does not promise to keep its random numbers from one release to the next."""
    coins = np.frombuffer(hashlib.shake_128(b"LayerLab").digest(_TERMS * _TERMS * 256), np.uint8) % 2
    down, across = np.indices((_TERMS, _TERMS)).reshape(2, -1, 1)
    # Finer terms are weaker in pictures, and would otherwise have no say.
    return np.asarray((2.0 * coins.reshape(-1, 256) - 1) * np.minimum(down + across, 8))


def resembles(signatures: Signatures, seen: Signatures) -> NDArray[np.bool_]:
    """Which of `signatures` are of a near copy of a picture in `seen`."""
    if not len(signatures) or not len(seen):
        return np.zeros(len(signatures), bool)
    new, old = _unpacked(signatures), _unpacked(np.unique(seen, axis=0))
    rows, distances = nearest(_searched(new), _searched(old), _NEIGHBOURS)
    differing = np.bitwise_count(new[:, None, :32] ^ old[rows, :32]).sum(axis=2)
    bits_apart = np.where(np.isfinite(distances), differing, np.inf)

    def both(byte: int) -> Array:
        return np.array(np.broadcast_arrays(new[:, byte, None], old[rows, byte]), np.int16)

    brightness, contrast, sides = both(_BRIGHTNESS), both(_CONTRAST), both(_READ_AT)
    brighter = np.ptp(brightness, axis=0)
    tolerance = np.interp(sides.min(axis=0), _SMALL_SIDES, _SMALL_TOLERANCES)
    tolerance[sides[0] == sides[1]] = _SAME_PICTURE
    same = (bits_apart <= tolerance) & (brighter <= 1 + tolerance / 16)
    same &= np.ptp(contrast, axis=0) <= 1 + contrast.max(axis=0) * tolerance / 100
    recoloured = np.maximum(np.ptp(both(_RED), axis=0), np.ptp(both(_BLUE), axis=0)) > 1 + tolerance / 16
    same &= ~(recoloured & (both(_CHANNELS) == 3).all(axis=0))

    # A looser match counts only if it stands out from the pictures that merely look alike.
    rival = bits_apart[:, -1:]
    photo_copy = both(_IS_PHOTO).all(axis=0) & (bits_apart <= np.minimum(_PHOTO_COPY, 0.7 * rival))
    photo_copy &= rival >= _PHOTO_RIVAL
    plain_copy = (bits_apart <= _PLAIN_COPY) & (rival >= _PLAIN_RIVAL) & (len(old) >= _ENOUGH_TO_TELL)
    plain_copy &= brighter <= 0.12 * brightness.max(axis=0)
    # Flat colours all have the same bits, so the very one need not be among the neighbours.
    identical = np.isin(new.view(f"V{8 * _WORDS}")[:, 0], old.view(f"V{8 * _WORDS}")[:, 0])
    return np.asarray(identical | (same | photo_copy | plain_copy).any(axis=1))


def _unpacked(signatures: Signatures) -> Array:
    return np.ascontiguousarray(signatures, "<u8").view(np.uint8)


def _searched(packed: Array) -> Array:
    """The bits, and a little of the brightness, which is all that tells one flat grey from another."""
    return np.hstack(
        [np.unpackbits(packed[:, :32], axis=1), packed[:, _BRIGHTNESS, None] / 16], dtype=np.float16
    )
