// SPDX-FileCopyrightText: 2027 The argv authors
// SPDX-License-Identifier: Apache-2.0

import org.sosy_lab.sv_benchmarks.Verifier;

public class Main {
  public static void main(String[] args) {
    int today = Verifier.nondetInt();
    Verifier.assume(today >= 0 && today < 7);
    int days = Verifier.nondetInt();
    Verifier.assume(days >= -365 && days <= 365);
    int day = Weekday.after(today, days);
    assert day >= 0 && day < 7 && (today + days - day) % 7 == 0;
  }
}

class Weekday {
  static int after(int today, int days) {
    int weeks = days / 7;
    int rest = days - 7 * weeks;
    if (rest == 0) {
      return today;
    }
    return (today + rest) % 7;
  }
}
