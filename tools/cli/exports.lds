/* The executable exports nothing. Otherwise the gold linker would export parts of its static C++
   library, and a vendor's runtime would crash on a mixture of those and of its own C++ library. */
{ local: *; };
