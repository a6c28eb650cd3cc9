package dev.evenkeel.jobs.totals;

import dev.evenkeel.spark.input.DateOrder;

/** What the engagement and revenue jobs are given besides their period and output. */
public record TotalsOptions(
    Definition definition, String facts, String dimension, DateOrder dateOrder) {}
