"""Frozen records, money, tax ids, periods, dated rates and the checks. No input or output."""
