// Allocation-heavy C++: an index of words made of strings, maps, lists and shared pointers.
#include <cstdio>
#include <cstdlib>
#include <list>
#include <map>
#include <memory>
#include <random>
#include <string>
#include <unordered_map>
#include <vector>

struct Document {
    std::string title;
    std::vector<std::string> words;
};

using Index = std::map<std::string, std::list<std::shared_ptr<Document>>>;

static std::shared_ptr<Document> make_document(std::minstd_rand &random)
{
    auto document = std::make_shared<Document>();
    document->title = "a document with the number " + std::to_string(random());
    for (int count = 5 + random() % 20; count > 0; count--)
        document->words.push_back("a rather long word " + std::to_string(random() % 500));
    return document;
}

static size_t count_neighbours(const Index &index)
{
    std::unordered_map<std::string, int> mentions;
    for (const auto &entry : index)
        for (const auto &document : entry.second)
            mentions[document->title + entry.first]++;
    return mentions.size();
}

int main(int argc, char **argv)
{
    std::minstd_rand random;
    size_t checksum = 0;
    for (int round = argc > 1 ? std::atoi(argv[1]) : 1; round > 0; round--) {
        Index index;
        for (int i = 0; i < 2000; i++) {
            const auto document = make_document(random);
            for (const auto &word : document->words)
                index[word].push_back(document);
        }
        checksum += count_neighbours(index);
    }
    std::printf("%zu\n", checksum);
}
