// Package serde holds the bytes of Hive's edges: keys that sort as their rows do, compact values, and
// the hashes that choose a reducer. A key is its columns, each a marker and then, unless it is NULL:
//
//	boolean          1 or 2
//	integer, date    big-endian, sign bit flipped; a date has 4 bytes
//	float, double    the bits, all flipped if negative, and else the sign bit
//	string           bytes, with 00 as 01 01 and 01 as 01 02, then 00
//	decimal          sign + 1, int exponent, ASCII digits, 00; a negative one has digits and end inverted
//	timestamp        7 bytes of seconds, sign bit flipped, then 4 of nanoseconds
//	array, map       01 before each element or entry, whose parts are columns, then 00
//	struct           its fields, as columns
//
// A descending column is inverted whole. A value has a byte of presence bits, low bit first, before each
// eight columns, and then for each column that is not NULL:
//
//	boolean, tinyint, smallint, float, double    1, 1, 2, 4 and 8 bytes, big-endian
//	int, bigint, date                            VInt
//	string                                       VInt length, bytes
//	decimal                                      VInt scale, VInt length, two's complement
//	timestamp                                    see appendTimestamp
//	array, map                                   int size, VInt count, all presence bits, the items
//	struct                                       int size, its fields as a value
//
// Decimals lose the zeros at the end of their fraction everywhere. Integers are cut to their type's width
// and FLOATs rounded, since the vectorized engine computes with more.
package serde
