"""Checks that Orange, with the chardet that our install left it, reads tables as on Windows."""

import locale
import os
import sys
import tempfile
from pathlib import Path

TABLES = {
    "cp949": "지역,날씨\n서울 시내,오늘은 맑고 따뜻하다\n부산 바다,내일은 비가 많이 내린다\n",
    "gbk": "城市,天气\n北京中心,今天天气很好没有风\n上海地区,明天可能会下大雨\n",
    "cp1251": "город,погода\nМосква,сегодня ясно и тепло\nКазань,завтра будет сильный дождь\n",
    "cp1253": "πόλη,καιρός\nΑθήνα,σήμερα έχει ήλιο και ζέστη\nΠάτρα,αύριο θα έχει βροχή\n",
}

if __name__ == "__main__":
    from Orange.data import Table

    # Windows has no program `file`, which Orange asks first, and a code page that reads any byte.
    os.environ["PATH"] = ""
    locale.getpreferredencoding = lambda *_: "latin-1"
    with tempfile.TemporaryDirectory() as folder:
        for encoding, text in TABLES.items():
            header, rows = text.split("\n", 1)
            path = Path(folder, "table.csv")
            path.write_bytes(f"{header}\n{rows * 20}".encode(encoding))
            if (name := header.split(",")[0]) not in Table(str(path)).domain:
                sys.exit(f"Orange garbles '{name}' in {encoding}.")
    print("Orange reads Korean, Chinese, Russian and Greek files.")
