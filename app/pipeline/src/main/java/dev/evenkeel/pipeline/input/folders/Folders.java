package dev.evenkeel.pipeline.input.folders;

import static java.util.Objects.requireNonNullElse;

import dev.evenkeel.model.units.Period;
import dev.evenkeel.pipeline.catalyst.SparkInternals;
import dev.evenkeel.pipeline.input.columns.Field;
import dev.evenkeel.pipeline.input.columns.TimeText;
import dev.evenkeel.pipeline.input.options.DateNames;
import dev.evenkeel.pipeline.input.options.DateOrder;
import java.time.LocalDate;
import java.time.YearMonth;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * What the folders above a file say about its rows.
 *
 * @param values the {@code name=value} folders below the input's path; Hive's null is null
 * @param dateParts year, month and day, as far as they are known
 * @param datedBy the folder that gave the last of these
 * @param datedAbove whether that folder is part of the path that the user gave
 * @param unclear the first folder that looks like a date or a part of one, and was not taken as one
 */
public record Folders(
    Map<String, @Nullable String> values,
    List<Integer> dateParts,
    @Nullable String datedBy,
    boolean datedAbove,
    @Nullable String unclear) {
  public static final Folders NONE = new Folders(Map.of(), List.of(), null, false, null);

  private static final String HIVE_NULL = "__HIVE_DEFAULT_PARTITION__";

  /** What a folder {@code name=DAY} would say. */
  public static Folders ofDay(String name, LocalDate day) {
    return new Folders(
        Map.of(),
        List.of(day.getYear(), day.getMonthValue(), day.getDayOfMonth()),
        name + "=" + day,
        false,
        null);
  }

  /** What the path that the user gave says. A folder in it that is not understood says nothing. */
  static Folders above(List<String> path, DateNames names, DateOrder order) {
    // A bare 2024-01-15 far above the input is more likely the date of a download.
    int bareFrom = path.size();
    while (bareFrom > 0 && path.get(bareFrom - 1).matches("[-_\\d]+|.+=.*")) {
      bareFrom--;
    }
    Folders folders = NONE;
    for (int i = 0; i < path.size(); i++) {
      if (i >= bareFrom || path.get(i).contains("=")) {
        Folders next = folders.enter(path.get(i), names, order).orElse(folders);
        folders = new Folders(Map.of(), next.dateParts, next.datedBy, true, null);
      }
    }
    return folders;
  }

  /** The same, one folder further down. Empty if it should hold a date and does not. */
  public Optional<Folders> enter(String folder, DateNames names, DateOrder order) {
    int mark = folder.indexOf('=');
    if (mark <= 0) {
      return names.usual() ? enterBare(folder, order) : Optional.of(this);
    }
    String name = nameOf(folder);
    String value = SparkInternals.unescapeFolder(folder.substring(mark + 1));
    Map<String, @Nullable String> more = new LinkedHashMap<>(values);
    more.put(name, value.equals(HIVE_NULL) || value.isEmpty() ? null : value);
    Folders next = new Folders(more, dateParts, datedBy, datedAbove, unclear);
    DateNames.Part part = names.partOf(name);
    if (part == null) {
      boolean afterYear =
          value.matches("0?[1-9]|1[0-2]")
              && values.values().stream().anyMatch(v -> v != null && FolderDates.isYear(v));
      return Optional.of(
          names.usual() && (afterYear || FolderDates.looksDated(name, value))
              ? next.withUnclear(folder)
              : next);
    }
    Optional<List<Integer>> whole = partsOf(value, order);
    if (whole.isPresent() || part == DateNames.Part.DATE) {
      return whole.flatMap(parts -> next.dated(parts, folder));
    }
    int place =
        List.of(DateNames.Part.YEAR, DateNames.Part.MONTH, DateNames.Part.DAY).indexOf(part);
    if (place > dateParts.size() || (place == 0 && !value.matches("\\d{4}"))) {
      return Optional.of(next.withUnclear(folder));
    } else if (place < dateParts.size() && !datedAbove && !value.matches("\\d{1,4}")) {
      return Optional.of(next);
    }
    return next.withPart(place, place == 1 ? monthNumber(value) : value, folder);
  }

  private Optional<Folders> enterBare(String folder, DateOrder order) {
    int known = datedAbove && dateParts.size() == 3 ? 0 : dateParts.size();
    Optional<List<Integer>> whole =
        folder.matches("\\d{6}") ? Optional.empty() : partsOf(folder, order);
    if (known == 3) {
      return Optional.of(this);
    } else if (whole.isPresent()) {
      return dated(whole.get(), folder);
    } else if (known == 0 && FolderDates.isYear(folder)) {
      return withPart(0, folder, folder);
    } else if (known > 0 && folder.matches("\\d{1,2}") && !String.valueOf(datedBy).contains("=")) {
      return withPart(known, folder, folder);
    }
    return FolderDates.looksDated(folder) ? Optional.empty() : Optional.of(this);
  }

  private static String monthNumber(String value) {
    return value.matches("[A-Za-z]{3,9}") ? Integer.toString(TimeText.month(value)) : value;
  }

  private Optional<Folders> withPart(int place, String value, String folder) {
    if (!value.matches("\\d{1,4}")) {
      return Optional.empty();
    }
    List<Integer> parts = new ArrayList<>(dateParts.subList(0, place));
    parts.add(Integer.valueOf(value));
    return FolderDates.inCalendar(
            parts.get(0).toString(),
            place > 0 ? parts.get(1).toString() : "1",
            place > 1 ? parts.get(2).toString() : "1")
        .flatMap(valid -> dated(parts, folder));
  }

  private static Optional<List<Integer>> partsOf(String value, DateOrder order) {
    return FolderDates.day(value, order)
        .map(day -> List.of(day.getYear(), day.getMonthValue(), day.getDayOfMonth()))
        .or(
            () ->
                FolderDates.month(value)
                    .map(month -> List.of(month.getYear(), month.getMonthValue())));
  }

  /** Two folders of one file must agree, but one in the user's own path gives way. */
  private Optional<Folders> dated(List<Integer> parts, String folder) {
    int shared = Math.min(parts.size(), dateParts.size());
    if (datedAbove || parts.subList(0, shared).equals(dateParts.subList(0, shared))) {
      return Optional.of(
          datedAbove || parts.size() > dateParts.size()
              ? new Folders(values, parts, folder, false, unclear)
              : this);
    }
    return Optional.empty();
  }

  public Folders withValues(Map<String, @Nullable String> others) {
    return new Folders(others, dateParts, datedBy, datedAbove, unclear);
  }

  private Folders withUnclear(String folder) {
    return new Folders(values, dateParts, datedBy, datedAbove, requireNonNullElse(unclear, folder));
  }

  /** The day or the month that the rows belong to. A year alone may as well be a car's. */
  public Optional<Period> span() {
    if (dateParts.size() < 2) {
      return Optional.empty();
    }
    YearMonth month = YearMonth.of(dateParts.get(0), dateParts.get(1));
    return Optional.of(
        dateParts.size() == 2 ? Period.of(month) : Period.of(month.atDay(dateParts.get(2))));
  }

  /** The same, if a folder below the user's path gives it. Only such folders are chosen among. */
  public Optional<Period> ownSpan() {
    return span().filter(span -> !datedAbove);
  }

  public Optional<LocalDate> day() {
    return span().filter(span -> dateParts.size() == 3).map(Period::start);
  }

  /** Whether the folder is named {@code date}, and so stands for the column of that name. */
  public boolean replacesDateColumn() {
    return datedBy != null && dateParts.size() == 3 && nameOf(datedBy).equalsIgnoreCase("date");
  }

  /** A folder that looks dated, where no other has dated the rows. */
  public Optional<String> notUnderstood() {
    return ownSpan().isPresent()
        ? Optional.empty()
        : Optional.ofNullable(unclear != null || datedAbove ? unclear : datedBy);
  }

  /** The folder's column of this name, spelled in any way. */
  public Optional<String> nameMatching(Field field) {
    return values.keySet().stream().filter(field::matches).findFirst();
  }

  /** The name in a {@code name=value} folder, or all of any other. */
  public static String nameOf(String folder) {
    int mark = folder.indexOf('=');
    return mark <= 0 ? folder : SparkInternals.unescapeFolder(folder.substring(0, mark));
  }

  static boolean holdsNull(String folder) {
    return folder.endsWith("=" + HIVE_NULL);
  }
}
