// The compiled part of fmt. Nearly every other file includes only <fmt/core.h>, which is quick to compile, and no
// program needs libfmt.so.
#include <fmt/format-inl.h>

// These are the templates that fmt's headers expect its library to hold.
FMT_BEGIN_NAMESPACE
namespace detail {

template dragonbox::decimal_fp<float> dragonbox::to_decimal(float) noexcept;
template dragonbox::decimal_fp<double> dragonbox::to_decimal(double) noexcept;
template locale_ref::locale_ref(const std::locale&);
template std::locale locale_ref::get<std::locale>() const;
template thousands_sep_result<char> thousands_sep_impl(locale_ref);
template char decimal_point_impl(locale_ref);
template void buffer<char>::append(const char*, const char*);
#if FMT_VERSION < 110100
template void vformat_to(buffer<char>&, string_view, format_args, locale_ref);
#endif

} // namespace detail
FMT_END_NAMESPACE
