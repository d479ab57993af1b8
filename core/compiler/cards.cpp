#include "compiler/cards.h"

#include "base/text.h"
#include "compiler/versions.h"
#include "os/command_text.h"

namespace wd {
namespace {

struct Family {
    int capability;
    std::string_view models; ///< The models are spelt as by modelOf(). The longest prefix of a name decides.
};

constexpr auto kFamilies = std::to_array<Family>({
    {13, "gtx260 gtx275 gtx280 gtx285 gtx295 c1060 m1060"},
    {20, "fermi gtx465 gtx470 gtx480 gtx570 gtx580 gtx590 c2050 c2070 c2075 m2050 m2070 m2075 m2090"},
    {21, "gt430 gt440 gts450 gtx460 gt520 gt525 gt540 gtx550 gt555 gtx560 gt610 gt620 gt630 gt640 gt730 820m"},
    {30,
     "kepler gt650 gtx650 gtx660 gtx670 gtx680 gtx690 gt740 gt750 gtx760 gtx765 gtx770 gtx780m gtx860 gtx870 gtx880 "
     "k10 k420 k600 k1000 k1100 k2000 k2100 k3100 k4000 k4200 k5000"},
    {32, "tk1"},
    {35, "gt710 gt720 920m gtx780 gtxtitan titanblack titanz k20 k40 k5200 k6000"},
    {37, "k80"},
    {50, "maxwell gtx745 gtx750 830m 840m 920mx 930m 940m gtx850 gtx950m gtx960m mx110 mx130 k620 k1200 k2200 m10 m500 "
         "m520 m600 m620 m1000 m1200 m2000m"},
    {52, "gtx950 gtx960 gtx965 gtx970 gtx980 gtxtitanx titanx m4 m6 m40 m60 m2000 m2200 m3000 m4000 m5000 m6000"},
    {53, "tx1 nano"},
    {60, "pascal p100 gp100"},
    {61, "gt1010 gt1030 gtx1050 gtx1060 gtx1070 gtx1080 titanxp mx150 mx230 mx250 mx330 mx350 p4 p6 p40 p400 p500 p520 "
         "p600 p620 p1000 p2000 p2200 p3000 p3200 p4000 p4200 p5000 p5200 p6000"},
    {62, "tx2"},
    {70, "volta v100 gv100 titanv"},
    {72, "xavier agxxavier"},
    {75, "turing gtx1630 gtx1650 gtx1660 rtx2060 rtx2070 rtx2080 titanrtx mx450 mx550 t4 t400 t500 t550 t600 t1000 "
         "t1200 t2000 rtx3000 rtx4000 rtx5000 rtx6000 rtx8000"},
    {80, "ampere a30 a100 a800"},
    {86, "rtx2050 rtx3050 rtx3060 rtx3070 rtx3080 rtx3090 mx570 a2 a10 a16 a40 a400 a500 a1000 a2000 a3000 a4000 a4500 "
         "a5000 a5500 a6000"},
    {87, "orin agxorin"},
    {89, "ada rtx4050 rtx4060 rtx4070 rtx4080 rtx4090 l2 l4 l20 l40"},
    {90, "hopper h20 h100 h200 h800 gh200"},
    {100, "blackwell b100 b200 gb200"},
    {103, "b300 gb300"},
    {110, "thor agxthor"},
    {120, "rtx5050 rtx5060 rtx5070 rtx5080 rtx5090 rtxpro2000 rtxpro4000 rtxpro4500 rtxpro5000 rtxpro6000"},
    {121, "gb10 dgxspark"},
});

/// Returns the name without brands and spaces, such as "mx130".
std::string modelOf(std::string_view card) {
    std::string model = replaced(lowercase(card), " ", "");
    for (const char* brand : {"nvidia", "geforce", "tesla", "quadro", "jetson"}) model = replaced(model, brand, "");
    return model.starts_with("rtxa") ? model.substr(3) : model;
}

} // namespace

int capabilityOf(std::string_view card) {
    const std::string model = modelOf(card);
    const int number =
        isMadeOf(model, ".") ? parseNumber<int>(replaced(model, ".", "")).value_or(0) : ptx::architectureNumber(model);
    if (!releasesFor(number).empty()) return number;
    // Ada's workstation cards reuse the numbers of Turing's.
    if (model.starts_with("rtx") && contains(model, "ada")) return 89;

    int capability = 0;
    std::size_t longest = 0;
    for (const Family& family : kFamilies) {
        for (const std::string_view known : split(family.models, ' ')) {
            if (known.size() <= longest || !model.starts_with(known)) continue;
            // "P40" does not start "P4000", but "A100" does start "A100 80GB".
            const bool splitsNumber = parseNumber<int>(model.substr(known.size(), 1)).has_value() &&
                                      !contains(lowercase(card), fmt::format("{} ", known.substr(known.size() - 2)));
            if (splitsNumber) continue;
            longest = known.size();
            capability = family.capability;
        }
    }
    return capability;
}

} // namespace wd
