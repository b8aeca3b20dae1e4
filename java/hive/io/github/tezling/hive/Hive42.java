package io.github.tezling.hive;

import org.apache.hadoop.fs.Path;

/** Hive 4.2.0. */
final class Hive42 extends Release {
  Hive42(String number) {
    super(number);
  }

  @Override
  Path manifests(String delta) {
    return new Path("_tmp." + delta);
  }
}
