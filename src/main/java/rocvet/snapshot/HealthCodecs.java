package rocvet.snapshot;

import static rocvet.snapshot.Codecs.COUNT;
import static rocvet.snapshot.Codecs.FILE;
import static rocvet.snapshot.Codecs.FLAG;
import static rocvet.snapshot.Codecs.PATH;
import static rocvet.snapshot.Codecs.SIZE;
import static rocvet.snapshot.Codecs.TERM;
import static rocvet.snapshot.Codecs.TEXT;
import static rocvet.snapshot.Codecs.choice;
import static rocvet.snapshot.Codecs.list;
import static rocvet.snapshot.Codecs.spelled;
import static rocvet.snapshot.RecordFields.record;

import java.util.List;
import rocvet.facts.CardHealth;
import rocvet.facts.CardHealth.BadPages;
import rocvet.facts.CardHealth.Block;
import rocvet.facts.CardHealth.Errors;
import rocvet.facts.CardHealth.Holder;
import rocvet.facts.CardHealth.Link;
import rocvet.facts.CardHealth.Pcie;
import rocvet.facts.CardHealth.Readings;
import rocvet.facts.CardHealth.Temperature;
import rocvet.facts.CardHealth.Unread;
import rocvet.facts.CardHealth.Xgmi;
import rocvet.facts.Health;
import rocvet.facts.PciAddress;
import rocvet.facts.Speed;
import rocvet.facts.Speed.OfGpu;
import rocvet.facts.Speed.Rates;
import rocvet.facts.Speed.Setup;

/** The keys for the cards' health. */
final class HealthCodecs {
  private static final Codec<PciAddress> ADDRESS = spelled(PciAddress::parse);

  private static final Codec<Block> BLOCK =
      record(
          f ->
              new Block(
                  f.need("file", TERM, Block::file),
                  f.need("uncorrectable", SIZE, Block::uncorrectable),
                  f.need("corrected", SIZE, Block::corrected),
                  f.need("deferred", SIZE, Block::deferred)));

  private static final Codec<BadPages> PAGES =
      record(
          f ->
              new BadPages(
                  f.need("retired", COUNT, BadPages::retired),
                  f.need("pending", COUNT, BadPages::pending),
                  f.need("failed", COUNT, BadPages::failed)));

  private static final Codec<Errors> ERRORS =
      record(
          f ->
              new Errors(
                  f.or("blocks", list(BLOCK), Errors::blocks, List.of()),
                  f.orUnknown("bad_pages", PAGES, Errors::badPages)));

  private static final Codec<Link> LINK =
      record(
          f ->
              new Link(
                  f.need("generation", COUNT, Link::generation),
                  f.need("lanes", COUNT, Link::lanes)));

  private static final Codec<Pcie> PCIE =
      record(
          f ->
              new Pcie(
                  f.orUnknown("port", ADDRESS, Pcie::port),
                  f.orUnknown("link", LINK, Pcie::link),
                  f.orUnknown("best", LINK, Pcie::best),
                  f.orUnknown("fatal", SIZE, Pcie::fatal),
                  f.orUnknown("non_fatal", SIZE, Pcie::nonFatal),
                  f.orUnknown("corrected", SIZE, Pcie::corrected),
                  f.orUnknown("replays", SIZE, Pcie::replays)));

  private static final Codec<Temperature> TEMPERATURE =
      record(
          f ->
              new Temperature(
                  f.need("sensor", TERM, Temperature::sensor),
                  f.need("celsius", COUNT, Temperature::celsius),
                  f.orNone("critical", COUNT, Temperature::critical),
                  f.orNone("emergency", COUNT, Temperature::emergency),
                  f.need("file", FILE, Temperature::file)));

  private static final Codec<Readings> READINGS =
      record(
          f ->
              new Readings(
                  f.or("temperatures", list(TEMPERATURE), Readings::temperatures, List.of()),
                  f.orUnknown("busy_percent", COUNT, Readings::busyPercent),
                  f.orUnknown("cap_watts", COUNT, Readings::capWatts),
                  f.orUnknown("default_cap_watts", COUNT, Readings::defaultCapWatts)));

  private static final Codec<Xgmi> XGMI =
      record(
          f ->
              new Xgmi(
                  f.orUnknown("hive", COUNT, Xgmi::hive),
                  f.orUnknown("links_up", COUNT, Xgmi::linksUp)));

  private static final Codec<Holder> HOLDER =
      record(
          f ->
              new Holder(
                  f.need("pid", SIZE, Holder::pid),
                  f.orUnknown("name", TEXT, Holder::name),
                  f.need("bytes", SIZE, Holder::bytes),
                  f.or("zombie", FLAG, Holder::zombie, false)));

  private static final Codec<Unread> UNREAD =
      record(
          f ->
              new Unread(
                  f.need("file", PATH, Unread::file),
                  f.need("reason", TEXT, Unread::reason),
                  f.need("decisive", FLAG, Unread::decisive)));

  private static final Codec<CardHealth> CARD =
      record(
          f ->
              new CardHealth(
                  f.need("pci", ADDRESS, CardHealth::pci),
                  f.or("asleep", FLAG, CardHealth::asleep, false),
                  f.or("errors", ERRORS, CardHealth::errors, Errors.UNKNOWN),
                  f.or("pcie", PCIE, CardHealth::pcie, Pcie.UNKNOWN),
                  f.or("readings", READINGS, CardHealth::readings, Readings.UNKNOWN),
                  f.or("xgmi", XGMI, CardHealth::xgmi, Xgmi.UNKNOWN),
                  f.or("display", FLAG, CardHealth::display, true),
                  f.orUnknown("holders", list(HOLDER), CardHealth::holders),
                  f.or("unread", list(UNREAD), CardHealth::unread, List.of())));

  private static final Codec<Health.Basis> BASIS =
      choice(
          Health.Basis.values(),
          basis ->
              switch (basis) {
                case USER -> "user";
                case SAME_MODEL -> "same-model";
                case SAME_GPUS -> "same-gpus";
              });

  private static final Codec<Health.Expected> EXPECTED =
      record(
          f ->
              new Health.Expected(
                  f.need("cards", COUNT, Health.Expected::cards),
                  f.need("basis", BASIS, Health.Expected::basis)));

  private static final Codec<Long> RATE = SIZE.where(rate -> rate > 0);

  private static final Codec<Rates> RATES =
      record(f -> Rates.of(figure -> f.orUnknown(figure.key(), RATE, rates -> rates.get(figure))));

  private static final Codec<Setup> SETUP =
      record(
          f ->
              new Setup(
                  f.orUnknown("compute_units", COUNT, Setup::computeUnits),
                  f.orUnknown("partitioning", TERM, Setup::partitioning),
                  f.orUnknown("link", LINK, Setup::link)));

  private static final Codec<OfGpu> GPU_SPEED =
      record(
          f ->
              new OfGpu(
                  f.need("gpu", COUNT, OfGpu::gpu),
                  f.need("name", TERM, OfGpu::name),
                  f.need("setup", SETUP, OfGpu::setup),
                  f.or("rates", RATES, OfGpu::rates, Rates.NONE),
                  f.or("peak", RATES, OfGpu::peak, Rates.NONE),
                  f.orNone("skipped", TEXT, OfGpu::skipped),
                  f.or("failed", FLAG, OfGpu::failed, false),
                  f.or("fleet", RATES, OfGpu::fleet, Rates.NONE)));

  private static final Codec<Speed> SPEED =
      record(
          f ->
              new Speed(
                  f.orUnknown("runtime", TERM, Speed::runtime),
                  f.or("gpus", list(GPU_SPEED), Speed::gpus, List.of()),
                  f.orNone("problem", TEXT, Speed::problem)));

  static final Codec<Health> HEALTH =
      record(
          f ->
              new Health(
                  f.or("cards", list(CARD), Health::cards, List.of()),
                  f.orUnknown("server", TERM, Health::server),
                  f.or("node_alone", FLAG, Health::nodeAlone, false),
                  f.or("idle", FLAG, Health::idle, false),
                  f.orUnknown("expected", EXPECTED, Health::expected),
                  f.added("speed", SPEED, Health::speed)));

  private HealthCodecs() {}
}
