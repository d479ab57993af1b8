#include "buffers/colour_map.h"
#include "buffers/generators.h"
#include "buffers/statistics.h"
#include "support/checks.h"

#include <cmath>

using namespace wd;

namespace {

Bytes rampOf(const BufferInfo& info) {
    Bytes bytes(info.sizeBytes());
    generate(Fill::Iota, info, 0, bytes);
    return bytes;
}

/// "0 1 / 2 3", or the problem.
QString tableOf(const BufferInfo& info, const Slice& slice) {
    const Result<Plane> plane = planeOf(info, slice, Folding::Table);
    if (!plane) return QString::fromStdString(plane.error().message);
    const Bytes bytes = rampOf(info);
    const Values values(info, bytes);
    const auto width = static_cast<std::uint32_t>(plane->columns.size * plane->channels.size);
    std::string text;
    for (std::uint64_t i = 0;
         const TableCell& cell :
         readTable(values, values, {}, *plane, {0, 0, static_cast<std::uint32_t>(plane->rows.size), width})) {
        const Plane::Place place{i / width, i % width / plane->channels.size, i % plane->channels.size};
        if (cell.exists && plane->placeOf(plane->valueAt(place)) != place) return "a cell is not found again";
        text += (i > 0 && i % width == 0 ? " /" : "") + (cell.exists ? " " + toText(cell.type, cell.bits) : "");
        ++i;
    }
    return QString::fromStdString(text).trimmed();
}

Deviation deviation(ScalarType type, const char* value, const char* expected, const Tolerance& tolerance = {}) {
    return deviationOf(type, require(parseScalar(type, value)), type, require(parseScalar(type, expected)), tolerance);
}

} // namespace

class TestViews : public QObject {
    Q_OBJECT
private slots:
    void slices() {
        const BufferInfo volume{ScalarType::I32, {2, 2, 5}};
        QCOMPARE(tableOf(volume, {}), "0 1 2 3 4 / 5 6 7 8 9");
        QCOMPARE(tableOf(volume, {"", "[1, :, 1::2]"}), "11 13 / 16 18");
        QCOMPARE(tableOf(volume, {"", ":, -1, -2:"}), "8 9 / 18 19");
        QCOMPARE(tableOf(volume, {"-1x3", "5"}), "15 16 17");
        QCOMPARE(tableOf(volume, {"10"}), "0 1 2 3 4 5 6 7 / 8 9");
        QCOMPARE(tableOf(volume, {"", "1, 1, 4"}), "19");
        QCOMPARE(tableOf(volume, {"", "0, 1:1"}), "");
        QCOMPARE(tableOf(volume, {"", "2"}), "There is no index 2 among 2.");
        QCOMPARE(tableOf(volume, {"5, 5"}), "That shape has 25 cells, and the buffer 20.");
        QCOMPARE(tableOf({ScalarType::F16, {2, 3}, true}, {}), "0 2 4 / 1 3 5");
        QCOMPARE(tableOf({ScalarType::F32, {2}, false, true}, {}), "0 1 / 2 3");
        QCOMPARE(
            tableOf({ScalarType::U8, {2, 16}, false, false, {{"a", ScalarType::U8, 0}, {"b", ScalarType::F64, 8}}}, {}),
            "0 1 / 2 3");
        QCOMPARE(require(indexThrough(volume, {"", "0, :, 1:3"}, 17)), "1, :, :");
        QCOMPARE(require(valueAtIndex(volume, {}, "1, 1, 2")), 17U);
    }

    void reducesEveryCell() {
        for (const bool columnMajor : {false, true}) {
            const BufferInfo info{ScalarType::F32, {5, 4099}, columnMajor};
            const Plane plane = require(planeOf(info, {}, Folding::Image));
            const Bytes clean = rampOf(info);
            Bytes bytes = clean;
            storeAs<float>(&bytes[4 * plane.valueAt({4, 4098})], NAN);
            storeAs<float>(&bytes[4 * plane.valueAt({1, 3001})], -1);
            const Values values(info, bytes);
            const Values expected(info, clean);
            const TileArea area{0, 0, 9, 9, 4, 3000};
            const Tile means = reduceTile({values}, plane, area, Reduction::Mean);
            QCOMPARE(means.samples.size(), 4U);
            QCOMPARE(means.samples[0], static_cast<double>(plane.valueAt({3, 2999})) / 2);
            QVERIFY(std::isnan(means.samples[3]));
            QCOMPARE(reduceTile({values}, plane, area, Reduction::Minimum).samples[1], -1.0);
            QCOMPARE(reduceTile({values, &expected}, plane, area, Reduction::Maximum).samples,
                     (std::vector<double>{0, static_cast<double>(plane.valueAt({1, 3001})) + 1, 0, INFINITY}));
            std::array<Pixel, 4> pixels{};
            paintTile(means, {ColourMap::Grey, 0, 1}, pixels);
            QCOMPARE(pixels, (std::array<Pixel, 4>{0xffffffff, 0xffffffff, 0xffffffff, kNaNPixel}));

            QCOMPARE(summarize(values, expected).changedCount, 2U);
            QCOMPARE(summarize(values, expected, plane.line(1)).minimum, -1.0);
            QCOMPARE(summarize(values, expected, plane.line(1)).nanCount, 0U);
            QCOMPARE(countValues({values}, plane, -1, 3, 2), (std::vector<std::uint64_t>{2, 3}));
            QCOMPARE(findNext(Sought::Difference, values, expected, {}, values.size() - 1), values.size() - 1);
            QCOMPARE(findNext(Sought::Difference, values, expected, {}, values.size()), plane.valueAt({1, 3001}));
            QVERIFY(!findNext(Sought::Infinity, values, expected, {}, 7));
        }
    }

    void measuresDeviations() {
        QCOMPARE(deviation(ScalarType::F32, "1.0000001", "1").ulps, 1U);
        QCOMPARE(deviation(ScalarType::F16, "-6e-8", "6e-8").ulps, 2U);
        QCOMPARE(deviation(ScalarType::I8, "-128", "127").absolute, 255.0);
        QVERIFY(!deviation(ScalarType::I64, "9007199254740993", "9007199254740992").passes);
        QVERIFY(deviation(ScalarType::F64, "-0.0", "0").passes && deviation(ScalarType::F32, "nan", "-nan").passes);
        QVERIFY(!deviation(ScalarType::F32, "inf", "3e38", {1e300, 1e300, 99}).passes);
        QVERIFY(deviation(ScalarType::F64, "103", "100", {1, 0.02}).passes &&
                !deviation(ScalarType::F64, "103.5", "100", {1, 0.02}).passes);
    }

    void startsWithAToleranceForTheType() {
        QCOMPARE(defaultTolerance({ScalarType::F16, {4}}), (Tolerance{.ulps = 2}));
        QCOMPARE(defaultTolerance({ScalarType::BF16, {4}}), (Tolerance{.ulps = 2}));
        QCOMPARE(defaultTolerance({ScalarType::F32, {4}, false, true}), (Tolerance{.relative = 1e-5}));
        QCOMPARE(defaultTolerance({ScalarType::F64, {4}}), (Tolerance{.relative = 1e-12}));
        QCOMPARE(defaultTolerance({ScalarType::I32, {4}}), Tolerance{});
        const BufferInfo mixed{
            ScalarType::U8, {2, 8}, false, false, {{"x", ScalarType::F32, 0}, {"id", ScalarType::I32, 4}}};
        QCOMPARE(defaultTolerance(mixed), Tolerance{});
        QVERIFY(!deviation(ScalarType::F32, "0", "1e-20", defaultTolerance({ScalarType::F32})).passes);
        // The largest half is not within 2 ULP of a float that is far beyond it.
        QVERIFY(!deviationOf(ScalarType::F16, 0x7bff, ScalarType::F32, fromDouble(ScalarType::F32, 1e9), {.ulps = 2})
                     .passes);
    }

    void callsAFewUlpsRounding() {
        const auto findingFor = [](ScalarType type, std::uint64_t firstUlps, std::uint64_t secondUlps) {
            const BufferInfo info{type, {2}};
            const auto bytesOf = [&](const std::array<std::uint64_t, 2>& ulps) {
                Bytes bytes(info.sizeBytes());
                for (std::size_t i = 0; i < ulps.size(); ++i)
                    storeBits(&bytes[i * sizeOf(type)], fromDouble(type, 1) + ulps[i], sizeOf(type));
                return bytes;
            };
            const Bytes found = bytesOf({firstUlps, secondUlps});
            const Bytes expected = bytesOf({});
            return unmetExpectation("y", info, compare(Values(info, found), Values(info, expected), {}), {});
        };
        const Finding rounding = findingFor(ScalarType::F32, 3, 1);
        QCOMPARE(rounding.severity, Severity::Error);
        WD_VERIFY_CONTAINS(rounding.message, "2 of 2 values differ only by rounding (at most 3 ULP)");
        WD_VERIFY_CONTAINS(rounding.fix, "not a fault of the kernel");
        WD_VERIFY_CONTAINS(rounding.fix, "ulps = 3");
        WD_VERIFY_CONTAINS(findingFor(ScalarType::BF16, 0, 2).message, "rounding");
        for (const Finding& wrong : {findingFor(ScalarType::F32, 9, 1), findingFor(ScalarType::F64, 1, 9),
                                     findingFor(ScalarType::BF16, 0, 3), findingFor(ScalarType::I32, 1, 0)}) {
            QVERIFY(!contains(wrong.message + wrong.fix, "ounding"));
            WD_VERIFY_CONTAINS(wrong.fix, "Correct the kernel");
        }
    }

    void spellsBits() {
        QCOMPARE(toText(ScalarType::F16, 0xbc01, Notation::Bits), "1 01111 0000000001");
        QCOMPARE(toText(ScalarType::I16, 0xff, Notation::Hexadecimal), "0x00ff");
    }
};

QTEST_APPLESS_MAIN(TestViews)
#include "test_views.moc"
