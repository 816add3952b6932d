using System;
using System.Collections.Generic;
using System.Linq;

namespace Bodycue
{
    /// <summary>Turns the messages of many connections into one stream: each event once, one end for each start.</summary>
    sealed class Ledger
    {
        readonly Dictionary<string, BodycueEvent> people = new Dictionary<string, BodycueEvent>();
        readonly Dictionary<string, BodycueEvent> actions = new Dictionary<string, BodycueEvent>();
        readonly Dictionary<string, BodycueEvent> latest = new Dictionary<string, BodycueEvent>();
        BodycueEvent hello = new BodycueEvent();

        public string Run { get; private set; }
        public long After { get; private set; }

        public IEnumerable<BodycueEvent> Accept(BodycueEvent message)
        {
            switch (message.type)
            {
                case EventTypes.Hello:
                    // A resumed client keeps its place until the gap comes: the link may fail between the two.
                    hello = message;
                    if (Run == null) ContinueFrom(hello.seq);
                    return new[] { message };
                case EventTypes.Heartbeat:
                    After = Math.Max(After, message.after);
                    return Array.Empty<BodycueEvent>();
                case EventTypes.Gap:
                    ContinueFrom(Math.Max(hello.seq, message.after));
                    return EndWhatIsOver(message);
            }
            if (message.seq > 0 && !message.snapshot)
            {
                if (message.seq <= After) return Array.Empty<BodycueEvent>();
                After = message.seq;
                latest[message.sensor ?? ""] = message;
            }
            switch (message.type)
            {
                case EventTypes.ActionStart: return Begin(actions, message.id, message);
                case EventTypes.PersonEnter: return Begin(people, message.person, message);
                case EventTypes.ActionEnd: return Finish(actions, message.id, message, EventTypes.ActionStart);
                case EventTypes.PersonLeave: return Finish(people, message.person, message, EventTypes.PersonEnter);
                default: return new[] { message };
            }
        }

        void ContinueFrom(long seq)
        {
            Run = hello.run;
            After = seq;
        }

        List<BodycueEvent> EndWhatIsOver(BodycueEvent gap)
        {
            var told = new List<BodycueEvent> { gap };
            var ongoing = gap.ongoing ?? Array.Empty<string>();
            foreach (var id in actions.Keys.Except(ongoing).ToList())
            {
                var end = Inferred(actions[id], EventTypes.ActionEnd);
                end.end = end.time;
                end.reason = "gap";
                told.Add(end);
                actions.Remove(id);
            }
            foreach (var person in people.Keys.Except(ongoing).ToList())
            {
                var leave = Inferred(people[person], EventTypes.PersonLeave);
                leave.duration = leave.time - people[person].time;
                told.Add(leave);
                people.Remove(person);
            }
            latest.Clear();
            return told;
        }

        /// <summary>The end of a start, dated at the last thing heard from its sensor.</summary>
        BodycueEvent Inferred(BodycueEvent start, string type)
        {
            var end = start.CopyAs(type);
            end.snapshot = end.replayed = false;
            end.inferred = true;
            if (latest.TryGetValue(start.sensor, out var heard) && heard.time > start.time)
            {
                end.time = heard.time;
                end.unix_ms = heard.unix_ms;
            }
            return end;
        }

        static BodycueEvent[] Begin(Dictionary<string, BodycueEvent> underWay, string key, BodycueEvent start)
        {
            if (underWay.ContainsKey(key)) return Array.Empty<BodycueEvent>();
            underWay[key] = start;
            return new[] { start };
        }

        static BodycueEvent[] Finish(Dictionary<string, BodycueEvent> underWay, string key, BodycueEvent end, string startType)
        {
            if (underWay.Remove(key)) return new[] { end };
            // The start was in a snapshot that a failing link cut short.
            var start = end.CopyAs(startType);
            start.snapshot = true;
            return new[] { start, end };
        }
    }
}
