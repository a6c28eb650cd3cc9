package dev.evenkeel.jobs.trips;

import dev.evenkeel.model.Failure;
import dev.evenkeel.model.Figures;
import dev.evenkeel.model.Period;
import dev.evenkeel.spark.input.DataFile;
import dev.evenkeel.spark.input.Field;
import dev.evenkeel.spark.input.Listing;
import dev.evenkeel.spark.input.Source;
import dev.evenkeel.spark.storage.Location;
import java.io.IOException;
import java.time.LocalDate;
import java.time.YearMonth;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.SortedMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.hadoop.fs.FileStatus;
import org.jspecify.annotations.Nullable;

/** The trip files of one period and one service. docs/trips.md says how they are chosen. */
record TripFiles(Service service, List<Source> sources) {
  static final List<Field> FIELDS =
      List.of(
          Field.of(
              "pickup_ts",
              Field.Type.TIME,
              Service.YELLOW.pickupColumn(),
              Service.GREEN.pickupColumn()),
          Field.of("pickup_zone", Field.Type.INTEGER, "PULocationID"),
          Field.of("dropoff_zone", Field.Type.INTEGER, "DOLocationID"),
          Field.of("distance_miles", Field.Type.NUMBER, "trip_distance"),
          Field.of("fare", Field.Type.NUMBER, "fare_amount"),
          Field.of("passengers", Field.Type.INTEGER, "passenger_count"));

  private static final Field COORDINATE =
      Field.of("coordinate", Field.Type.NUMBER, "Start_Lon", "pickup_longitude");
  private static final Pattern LOOKUP_NAME = Pattern.compile("(?i)taxi[ +_-]*zone[ +_-]*lookup.*");

  static TripFiles find(Location input, Location zones, Period period, @Nullable Service wanted) {
    Listing listing = Listing.of(input);
    List<Source> sources = new ArrayList<>();
    SortedMap<LocalDate, List<FileStatus>> dateFolders = listing.dateFolders();
    List<TlcName> named =
        listing.entries().stream().flatMap(entry -> TlcName.of(entry).stream()).toList();
    if (listing.kind() == Listing.Kind.FILE) {
      sources.add(open(input, named.isEmpty() ? null : named.get(0).month()));
    } else if (!dateFolders.isEmpty()) {
      dateFolders
          .subMap(period.start(), period.end())
          .forEach(
              (date, folders) ->
                  folders.forEach(
                      folder ->
                          listing
                              .filesOf(folder)
                              .forEach(file -> sources.add(open(file, YearMonth.from(date))))));
    } else if (!named.isEmpty()) {
      Service service =
          wanted != null
              ? wanted
              : only(named.stream().flatMap(name -> name.service().stream()), input);
      for (YearMonth month : period.months()) {
        listing
            .filesOf(edition(input, named, service, month))
            .forEach(file -> sources.add(open(file, month)));
      }
      return new TripFiles(service, requireAll(sources, service));
    } else {
      listing.dataFiles().stream()
          .filter(file -> !isLookup(file, zones))
          .forEach(file -> sources.add(open(file, null)));
    }
    if (sources.isEmpty()) {
      throw Failure.absent(
          input + " has no trip file for " + period + ". Check --input and --period.");
    }
    Service service =
        wanted != null ? wanted : only(sources.stream().map(TripFiles::serviceOf), input);
    List<Source> own = sources.stream().filter(source -> serviceOf(source) == service).toList();
    return new TripFiles(service, own.isEmpty() ? requireAll(sources, service) : own);
  }

  private static Source open(Location location, @Nullable YearMonth month) {
    DataFile file = DataFile.open(location, FIELDS);
    if (file.columns().stream().anyMatch(COORDINATE::matches)
        && file.columns().stream().noneMatch(FIELDS.get(1)::matches)) {
      throw Failure.input(
          location
              + " has coordinates and no zone ids, like TLC's files for 2009 and 2010, so it cannot"
              + " be totalled by zone. Use TLC's Parquet files from 2011 on.");
    }
    file.require(FIELDS);
    return new Source(file, month == null ? null : month.atDay(1));
  }

  private static FileStatus edition(
      Location input, List<TlcName> named, Service service, YearMonth month) {
    List<TlcName> own =
        named.stream().filter(name -> name.service().equals(Optional.of(service))).toList();
    List<FileStatus> all =
        own.stream().filter(name -> name.month().equals(month)).map(TlcName::entry).toList();
    // A checksum or a backup beside the month's file is no second edition.
    List<FileStatus> data =
        all.stream().filter(entry -> Listing.looksLikeData(entry.getPath())).toList();
    List<FileStatus> editions = data.isEmpty() ? all : data;
    if (editions.isEmpty()) {
      String others =
          own.stream()
              .map(name -> name.month().toString())
              .distinct()
              .collect(Collectors.joining(", "));
      throw Failure.absent(
          input
              + " has no "
              + service
              + " file for "
              + month
              + (others.isEmpty() ? "" : " (it has " + Figures.shorten(others, 110) + ")")
              + ". Get it with: evenkeel download --service "
              + service
              + " --period "
              + month
              + " --out DIR");
    } else if (editions.size() > 1) {
      throw Listing.twoEditions(
          input.at(editions.get(0).getPath()), input.at(editions.get(1).getPath()));
    }
    return editions.get(0);
  }

  private static Service only(Stream<Service> services, Location input) {
    List<Service> found = services.distinct().toList();
    if (found.size() != 1) {
      throw Failure.input(
          input
              + (found.isEmpty()
                  ? " has no yellow or green trip file. Check --input."
                  : " holds both yellow and green trips. Choose one with --service."));
    }
    return found.get(0);
  }

  private static List<Source> requireAll(List<Source> sources, Service service) {
    for (Source source : sources) {
      if (serviceOf(source) != service) {
        throw Failure.input(
            source.file().location()
                + " has the columns of "
                + serviceOf(source)
                + " trips, not "
                + service
                + ". Check --service and the file's name.");
      }
    }
    return sources;
  }

  private static Service serviceOf(Source source) {
    boolean green =
        source.file().columns().stream()
            .anyMatch(column -> Field.sameName(column, Service.GREEN.pickupColumn()));
    return green ? Service.GREEN : Service.YELLOW;
  }

  private static boolean isLookup(Location file, Location zones) {
    try {
      return zones.holds(file) || LOOKUP_NAME.matcher(file.name()).matches();
    } catch (IOException e) {
      throw Failure.input("Cannot read " + file, e);
    }
  }

  /** An entry named as TLC names its files. The service is empty for kinds such as fhv. */
  private record TlcName(FileStatus entry, Optional<Service> service, YearMonth month) {
    private static final Pattern NAME =
        Pattern.compile("(?i)([a-z]+)_tripdata_(\\d{4}-(?:0[1-9]|1[0-2]))(?:\\..*)?");

    static Optional<TlcName> of(FileStatus entry) {
      Matcher match = NAME.matcher(entry.getPath().getName());
      if (!match.matches()) {
        return Optional.empty();
      }
      Optional<Service> service =
          Stream.of(Service.values())
              .filter(known -> known.name().equalsIgnoreCase(match.group(1)))
              .findFirst();
      return Optional.of(new TlcName(entry, service, YearMonth.parse(match.group(2))));
    }
  }
}
