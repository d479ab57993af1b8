#include "sim/check/access_history.h"

#include <QTest>

#include <random>

using namespace wd::sim;

namespace {

constexpr std::uint64_t kBufferBytes = 1 << 20;

bool operator==(const History& a, const History& b) {
    return a.write == b.write && a.others == b.others;
}

} // namespace

class TestAccessHistory : public QObject {
    Q_OBJECT

private slots:
    /// The buffer has more pages than stay open. A plain history for each byte says what they must give back.
    void packingLosesNothing() {
        Histories histories(kBufferBytes);
        std::vector<History> expected(kBufferBytes);
        std::mt19937_64 random(1);
        const auto isAsExpected = [&](std::uint64_t offsetBytes) {
            return histories.at(offsetBytes, 0).front() == expected[offsetBytes];
        };
        for (int round = 0; round < 4000; ++round) {
            const int shift = static_cast<int>(random() % 5);
            const std::uint64_t start = random() % (kBufferBytes - 2048) >> shift << shift;
            const std::uint64_t sizeBytes = (1 + random() % 64) << shift;
            // Steps go both ways, and some do not fit a run.
            const auto step = static_cast<Stamp>(static_cast<std::int64_t>(random()) >> (24 + random() % 40));
            History next{random(), {random() % 2, 0}};
            for (std::uint64_t at = start; at < start + sizeBytes; at += 1U << shift, next.write += step) {
                next.others[1] -= step;
                std::ranges::fill(histories.at(at, shift), next);
                std::fill_n(&expected[at], 1U << shift, next);
            }
            if (round % 50 > 0) continue;
            const std::uint64_t forgotten = random() % (kBufferBytes - 2048) / 16 * 16;
            histories.forget(forgotten, 1600);
            std::fill_n(&expected[forgotten], 1600, History{});
        }
        std::uint64_t agreeing = 0;
        for (std::uint64_t at = 0; at < kBufferBytes; ++at) agreeing += isAsExpected(at);
        QCOMPARE(agreeing, kBufferBytes);
    }
};

QTEST_APPLESS_MAIN(TestAccessHistory)
#include "test_access_history.moc"
