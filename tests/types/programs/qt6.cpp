// The containers of Qt 6. The comments are as in typed.cpp.
// clang-format off
#include <QHash>
#include <QList>
#include <QMap>
#include <QSet>
#include <QString>
#include <QVector>

struct Item {
    long id;
    double x, y;
};

int main()
{
    QString text(100, QChar('x')); // is: QString
    QByteArray bytes(100, 'x'); // is: QByteArray
    QList<Item> list;
    QMap<int, Item> map;
    QHash<int, Item> table;
    QSet<long> set;
    list.append(Item{}); // is: QList<Item> storage
    map[1];
    map[2]; // is: std::map<int, Item> node
    table[1]; // is: QHash<int, Item> table; QHash<int, Item> storage
    set.insert(1); // is: QSet<long> table; QSet<long> storage
}
