#include "formats/csv_syntax.h"

#include "base/text.h"

namespace wd {
namespace {

/// Whether the letter at `at` leaves the text inside quotes. A quote inside a word, as in 5", opens none.
bool isQuotedAfter(std::string_view text, std::size_t at, bool isQuoted) {
    if (at == text.size() || text[at] != '"') return isQuoted;
    const bool startsCell = at == 0 || contains(",;|\t \r\n\"", text.substr(at - 1, 1));
    return !isQuoted && startsCell && text.find('"', at + 1) != std::string_view::npos;
}

} // namespace

std::vector<CsvRowText> splitCsvRows(std::string_view text) {
    std::vector<CsvRowText> rows;
    bool isQuoted = false;
    int line = 1;
    int firstLine = 1;
    std::size_t start = 0;
    for (std::size_t i = 0; i < text.size(); ++i) {
        isQuoted = isQuotedAfter(text, i, isQuoted);
        if (text[i] != '\n' && text[i] != '\r') continue;
        if (!isQuoted) rows.push_back({firstLine, text.substr(start, i - start)});
        if (text.substr(i, 2) == "\r\n") ++i;
        ++line;
        if (isQuoted) continue;
        start = i + 1;
        firstLine = line;
    }
    if (start < text.size()) rows.push_back({firstLine, text.substr(start)});
    return rows;
}

std::vector<std::string_view> splitCsvCells(std::string_view row, char separator) {
    std::vector<std::string_view> cells;
    bool isQuoted = false;
    for (std::size_t start = 0, i = 0; i <= row.size(); ++i) {
        isQuoted = isQuotedAfter(row, i, isQuoted);
        if (i < row.size() && (isQuoted || row[i] != separator)) continue;
        cells.push_back(trimmed(row.substr(start, i - start)));
        start = i + 1;
    }
    return cells;
}

std::string_view withoutQuotes(std::string_view cell) {
    return cell.size() >= 2 && cell.starts_with('"') && cell.ends_with('"') ? trimmed(cell.substr(1, cell.size() - 2))
                                                                            : cell;
}

} // namespace wd
