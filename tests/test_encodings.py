"""A table's encoding is told by one call of the detector."""

import pytest

from orangecontrib.weightedbayes.io.text import SAMPLE_BYTES, encoding_of

TABLES = {
    "cp949": "날씨 맑음 흐림 성별 남자 여자 서울 부산 예 아니오",
    "cp932": "天気 晴れ くもり 性別 男 女 はい いいえ 商品 リンゴ ミカン",
    "gbk": "天气 晴朗 多云 性别 男 女 城市 北京 上海",
    "cp950": "天氣 晴朗 多雲 性別 男 女 城市 台北 高雄",
    "cp1251": "погода ясно облачно да нет город Москва Новосибирск продавец учитель",
    "cp1253": "καιρός ήλιος βροχή ναι όχι",
    "cp1252": "größe Malmø Århus|Größe Übel Öl|°C|5€|µg|it’s “x”|ação coração|Besançon Zürich",
}


def read_back(path, text, encoding):
    path.write_bytes(text.encode(encoding))
    found, note = encoding_of(path)
    assert path.read_bytes().decode(found) == text
    return note


@pytest.mark.parametrize(
    "encoding, words", [(name, words) for name in TABLES for words in TABLES[name].split("|")]
)
def test_a_code_page_is_read_and_named(tmp_path, encoding, words):
    text = "town,height,late\n" + "".join(f"{word},1.5,yes\n" for word in words.split()) * 10
    assert "--encoding" in read_back(tmp_path / "t.csv", text, encoding)


@pytest.mark.parametrize(
    "encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32"]
)
def test_unicode_needs_no_warning(tmp_path, encoding):
    assert read_back(tmp_path / "t.csv", "name,größe\n" + "ab,12\n" * 20, encoding) is None


@pytest.mark.parametrize("encoding", ["utf-8", "cp949"])
def test_words_may_come_late_and_the_sample_may_end_inside_a_letter(tmp_path, encoding):
    words = f"\n{TABLES['cp949']}\n"
    text = "1" * (SAMPLE_BYTES - len(words.encode(encoding)) - 1) + words + "맑음\n"
    note = read_back(tmp_path / "t.csv", text, encoding)
    assert (note is None) == (encoding == "utf-8")
