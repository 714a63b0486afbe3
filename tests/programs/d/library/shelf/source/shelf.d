module shelf;

import std.algorithm : filter, map, sum;

class Book
{
    string title;
    int pages;
}

class Shelf
{
    private Book[] books;

    void add(string title, int pages)
    {
        Book bind() // nested
        {
            return new Book; // a book
        }

        books ~= bind();
        books[$ - 1].title = title;
        books[$ - 1].pages = pages;
    }

    int thickPages()
    {
        return books
            .filter!(book => book.pages >= 10) // is thick
            .map!(book => book.pages) // its pages
            .sum;
    }
}
