// Something for g++ -O2 to work on for a few seconds. It is compiled, never run.
#include <algorithm>
#include <map>
#include <regex>
#include <string>
#include <vector>

std::vector<std::pair<std::string, int>> rank_matches(const std::string &text, const char *pattern)
{
    const std::regex expression(pattern);
    std::map<std::string, int> counts;
    for (std::sregex_iterator match(text.begin(), text.end(), expression), end; match != end;
         ++match)
        counts[match->str()]++;
    std::vector<std::pair<std::string, int>> ranked(counts.begin(), counts.end());
    std::stable_sort(ranked.begin(), ranked.end(),
                     [](const auto &a, const auto &b) { return a.second > b.second; });
    return ranked;
}
