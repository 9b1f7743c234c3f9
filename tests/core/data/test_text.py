import pytest

from core.data.text import IN_FILES, IN_ZIP_NAMES, decode

TABLE = "peso;preço;fruta\n120,5;3;limão\n80;20;maçã\n"


@pytest.mark.parametrize("encoding", IN_FILES)
@pytest.mark.parametrize("line_end", ["\n", "\r\n", "\r"])
def test_text_is_the_same_however_it_was_saved(encoding, line_end):
    assert decode(TABLE.replace("\n", line_end).encode(encoding)) == TABLE


@pytest.mark.parametrize("encoding", IN_ZIP_NAMES)
@pytest.mark.parametrize("name", ["limão", "café/1.jpg", "ÁGUA/1.jpg", "frutas/maçã/1.jpg"])
def test_names_in_a_zip(encoding, name):
    assert decode(name.encode(encoding), IN_ZIP_NAMES) == name


@pytest.mark.parametrize("encoding", ["utf-8", "cp1252"])
@pytest.mark.parametrize("before", [2**20 - 4, 2**20 - 3, 3 * 2**20])
def test_one_late_accent(encoding, before):
    text = ("1,lime\n" * before)[:before] + "limão\n"
    assert decode(text.encode(encoding)) == text


def test_nothing_is_empty_text_and_a_picture_is_no_text():
    assert decode(b"") == ""
    with pytest.raises(UnicodeError):
        decode(b"\x89PNG\r\n\x1a\n\x00\x00\x00\rIHDR")


@pytest.mark.parametrize("encoding", ["cp1252", "cp850"])
@pytest.mark.parametrize("word", ["limão", "café", "Goiânia", "preço", "água"])
def test_one_accented_word_among_many_numbers(encoding, word):
    text = "weight,price,class\n" + "".join(f"{n}.5,{7 * n},{word}\n" for n in range(60))
    assert decode(text.encode(encoding)) == text
