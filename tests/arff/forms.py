"""Forms that Weka takes, each with the cells of its column `a`."""

from datetime import UTC, datetime


def file(declaration, rows):
    return f"@relation r\n@attribute a {declaration}\n@attribute b {{no,yes}}\n@data\n{rows}"


def dated(pattern, text, *moment):
    seconds = datetime(*moment, tzinfo=UTC).timestamp()
    return file(f'date "{pattern}"', f'"{text}",no\n?,no'), [seconds, None]


FORMS = {
    "decimals in an integer column": (file("integer", "1.75,no"), [1.75]),
    "a range after the type": (file("real [0, 9]", "2,no"), [2]),
    "all digits": (file("numeric", "0.30000000000000004,no"), [0.1 + 0.2]),
    "Java's numbers": (
        file("numeric", "+.5,no\n5.,no\n1E-2,no\n2f,no\n3D,no\n0x1.8p1,no\n'7',no\nNaN,no"),
        [0.5, 5, 0.01, 2, 3, 3, 7, None],
    ),
    "any run of separators": (file("numeric", "1\t no\n,2,,no,\n3 \f,no"), [1, 2, 3]),
    "old Mac line ends": (file("numeric", "1,no\n2,no\n").replace("\n", "\r"), [1, 2]),
    "a DOS end-of-file mark": (file("numeric", "1,no\r\n\x1a"), [1]),
    "a row on the @data line": (file("numeric", "1,no").replace("@data\n", "@data "), [1]),
    "comments anywhere": (file("numeric % m", "% it's\n1,no% x\n\n%\n2,no\n%"), [1, 2]),
    "keywords in any case": ("@RELATION r\n@Attribute a NUMERIC\n@DATA\n1", [1]),
    "indented declarations": ("  @relation r\n\t@attribute\t'a'real\n @data\n 1", [1]),
    "no rows": (file("numeric", ""), []),
    "values apart by spaces": (file("{x y z}", "z,no"), ["z"]),
    "values that differ in case or padding": (file("{x,X,' x'}", "' x',no\nX,no"), [" x", "X"]),
    "values that look like numbers": (file("{1,01,1.0}", "01,no\n'1.0',no"), ["01", "1.0"]),
    "a question mark as a value": (file("{'?',x}", "'?',no\n?,no"), ["?", None]),
    "the empty value": (file("{'',x}", "'',no"), [""]),
    "no declared values": (file("{}", "?,no"), [None]),
    "quoted punctuation": (
        file("""{'a,b',"{c}",'5%',"it's"}""", """"a,b",no\n'{c}',no\n'5%',no\n'it\\'s',no"""),
        ["a,b", "{c}", "5%", "it's"],
    ),
    "Weka's own bins": (file(r"{'\'(-inf-1]\''}", r"'\'(-inf-1]\'',no"), ["'(-inf-1]'"]),
    "escapes": (file("string", r"'a\tb\nc\\d\%\101\q',no"), ["a\tb\nc\\d%Aq"]),
    "an escaped line break": (file("string", "'a\\\nb',no\nc,no"), ["a\nb", "c"]),
    "a backslash outside quotes": (file("string", r"C:\new,no"), [r"C:\new"]),
    "other scripts": (file("{점토,a\xa0b}", "점토,no\na\xa0b,no"), ["점토", "a\xa0b"]),
    "sparse rows": (file("numeric", "{0 2}\n{}\n{ 0 ? , 1 yes }\n{00 '3'}"), [2, 0, None, 3]),
    "an omitted category": (file("{x,y}", "{1 yes}\n{0 y}"), ["x", "y"]),
    "sparse among dense rows": (file("numeric", "1,no\n{0 2}\n3,no\n{0 4}"), [1, 2, 3, 4]),
    "row weights": (file("numeric", "1,no,{2}\n2,no {.5}\n{0 3},{0}\n4,no"), [1, 2, 3, 4]),
    "the default date": (file("date", "1970-01-02T00:00:01,no"), [86401]),
    "a short date": dated("d/M/yy", "2/11/99", 1999, 11, 2),
    "digits run together": dated("yyyyMMddHHmm", "202003010830", 2020, 3, 1, 8, 30),
    "a month's name": dated("dd-MMM-yyyy", "01-SEPTEMBER-1949", 1949, 9, 1),
    "a year alone": dated("yyyy", "1999", 1999, 1, 1),
    "a day of the year": dated("yyyy-DDD", "2020-366", 2020, 12, 31),
    "a week": dated("yyyy-ww", "2020-10", 2020, 3, 1),
    "the twelve-hour clock": dated("h:mm a", "12:05 am", 1970, 1, 1, 0, 5),
    "milliseconds": dated("HH:mm:ss.S", "08:30:00.5", 1970, 1, 1, 8, 30, 0, 5000),
    "an offset": dated("yyyy-MM-dd'T'HHXXX", "2020-03-01T08+05:30", 2020, 3, 1, 2, 30),
    "a zone's name": dated("EEE MMM dd HH zzz yyyy", "Mon Apr 06 22 PDT 2009", 2009, 4, 7, 5),
    "words in a pattern": dated("yyyy년 M월 H 'o''clock'", "2020년 3월 5 o'clock", 2020, 3, 1, 5),
}
