#include "results/text/text.hpp"

#include "results/table/fields.hpp"
#include "results/text/names.hpp"
#include "results/text/units.hpp"
#include "tests/support/catch.hpp"

namespace supercall {
namespace {

TEST_CASE("numbers come in units that read at a glance") {
  CHECK(format_si(1'234'567) == "1.23M");
  CHECK(format_si(999'700) == "1.00M");
  CHECK(format_si(99.97) == "100");
  CHECK(format_nanoseconds(2e8) == "200 ms");
  CHECK(Field::of(1e-5).text == "0.00001");
  CHECK(Field::of(123456789012.0).text == "123456789012");
}

TEST_CASE("an interval's ends are rounded outwards") {
  CHECK(format_interval({11.624, 11.459, 11.781}) == "11.62 [11.45, 11.79]");
  CHECK(format_interval({.low = 6.999}) == "> 6.99");
  CHECK(format_interval({1.5, 1e-6, 2e6}) == "1.500 [too wide]");
  CHECK(format_interval({}) == "-");
}

TEST_CASE("text is made safe and names are told apart") {
  CHECK(printable("a\x1b[0m\n\xc2\x9b\xff") == "a\\e[0m\\n\\u009b");
  CHECK(display_width("深さa") == 5);
  CHECK(shell_join({"a b", "it's", "", "x"}) == R"('a b' 'it'\''s' '' x)");
  UniqueNames names;
  CHECK(names.claim("a#2") == "a#2");
  CHECK(names.claim("a") == "a");
  CHECK(names.claim("a") == "a#3");
}

}  // namespace
}  // namespace supercall
