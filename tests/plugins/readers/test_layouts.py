"""The columns of real exports, filled with invented posts. None needs an option."""

import csv
import io
import json
import random
from datetime import UTC, datetime, timedelta

import pytest

THINGS = ["parcel", "driver", "refund", "kettle", "waiter", "update", "invoice", "lift", "queue"]
VERDICTS = ["was late again", "made my day", "is fine, I suppose", "never turned up", "could not be better"]
PEOPLE = ["Ana", "Budi", "Carmen", "Dewi", "Eduardo", "Fitri", "Gus", "Hana", "Ignacio"]
START = datetime(2024, 6, 17, 9, 15, tzinfo=UTC)


def cell(kind, row):
    pick = random.Random(f"{kind}{row}")
    when, other = START + timedelta(hours=5 * row), START - timedelta(days=40 + 97 * row)
    thing, person, verdict = THINGS[row % 9], PEOPLE[row * 7 % 9], VERDICTS[row % 5]
    post = f"The {thing} {verdict} and I told my {pick.choice(THINGS)} so"
    return {
        "post": post,
        "same": f"The {thing} {verdict} and I told my {random.Random(f'post{row}').choice(THINGS)} so",
        "sparse": post if row % 3 == 0 else "",
        "short": [thing, f"slow {thing}", f"good {thing}", "ok"][row % 4],
        "chinese": "包裹司机退款水壶服务员更新发票电梯排队"[row % 9 :][:3]
        + "真的非常不好用我很失望"[row % 5 :],
        "title": f"{thing.title()} {verdict}",
        "prose": f"Thank you {person}, we are sorry about the {thing} and will write to you about it in {row} days",
        "product": f"Acme Steel {THINGS[row % 4].title()} With Extra Long Cable And Travel Case",
        "place": "Hotel by the old harbour",
        "iso": f"{when:%Y-%m-%dT%H:%M:%SZ}",
        "later": f"{when + timedelta(minutes=3):%Y-%m-%d %H:%M:%S}",
        "us": f"{when:%m/%d/%Y %I:%M:%S %p}",
        "day": f"{when:%Y-%m-%d}",
        "epoch": int(when.timestamp()),
        "millis": int(when.timestamp()) * 1000,
        "other": f"{other:%Y-%m-%dT%H:%M:%SZ}",
        "otherepoch": int(other.timestamp()),
        "ago": f"{row + 2} weeks ago",
        "handle": f"{person.lower()}_{row * 37}",
        "person": f"{person} {PEOPLE[row % 8]}ez",
        "mail": f"{person.lower()}{row}@example.org",
        "id": 1_700_000_000 + pick.randrange(10**7),
        "code": f"R_{pick.randrange(16**12):012x}",
        "n": pick.randrange(1, 6),
        "url": f"https://example.org/{row}",
        "kind": ["late_flight", "lost_bag", "other"][row % 3],
        "country": ["Spain", "United States", "Indonesia"][row % 3],
        "likert": ["Very satisfied", "Somewhat dissatisfied", "Neutral"][row % 3],
        "list": [{"name": f"tag {row}", "desc": "a tag that many people use these days"}],
        "": "",
    }[kind]


# Where the records lie, the columns with their kinds of value, and the title, text, time and author to find.
LAYOUTS = {
    "NodeXL": ("csv", "Vertex 1=handle|Vertex 2=handle|Label=|Relationship=kind|Relationship Date (UTC)=iso|Tweet=post|URLs in Tweet=url|Tweet Date (UTC)=iso|Imported ID=id", "|Tweet|Tweet Date (UTC)|Vertex 1"),
    "Talkwalker": ("csv", "url=url|indexed=other|published=iso|title=|content_snippet=same|content=post|lang=kind|extra_author_attributes.world_data.country=country|extra_author_attributes.name=person|extra_author_attributes.description=prose|extra_source_attributes.name=kind", "|content|published|extra_author_attributes.name"),
    "Play Console": ("csv", "Package Name=kind|Reviewer Language=kind|Device=handle|Review Submit Date and Time=iso|Review Submit Millis Since Epoch=millis|Review Last Update Date and Time=other|Star Rating=n|Review Title=|Review Text=sparse|Developer Reply Date and Time=other|Developer Reply Text=prose|Review Link=url", "|Review Text|Review Submit Date and Time|"),
    "Amazon": ("csv", "marketplace=kind|customer_id=id|review_id=code|product_id=code|product_parent=id|product_title=product|star_rating=n|review_headline=title|review_body=post|review_date=day", "review_headline|review_body|review_date|customer_id"),
    "Google Maps": ("csv", "title=place|name=person|text=post|textTranslated=prose|publishAt=ago|publishedAtDate=iso|scrapedAt=other|reviewerUrl=url|reviewerNumberOfReviews=n|stars=n|responseFromOwnerDate=other|responseFromOwnerText=prose", "|text|publishedAtDate|name"),
    "Typeform": ("csv", "#=code|How satisfied were you with the course?=likert|What would you change?=short|Start Date (UTC)=iso|Submit Date (UTC)=later|Network ID=code", "|What would you change?|Submit Date (UTC)|"),
    "Microsoft Forms": ("csv", "ID=n|Start time=us|Completion time=later|Email=mail|Name=person|Last modified time=|Rate us (0-10)=n|Tell us about the product you bought=post", "|Tell us about the product you bought|Start time|Email"),
    "Kobo": ("csv", "start=iso|end=later|deviceid=id|group/district=country|group/q4=post|meta/instanceID=code|_uuid=code|_submission_time=later", "|group/q4|_submission_time|"),
    "Support tickets": ("csv", "Ticket ID=n|Customer Name=person|Customer Age=n|Customer Gender=kind|Product Purchased=product|Date of Purchase=other|Ticket Type=kind|Ticket Subject=title|Ticket Description=post|Resolution=prose", "Ticket Subject|Ticket Description||Customer Name"),
    "Chinese form": ("csv", "序号=n|提交答卷时间=iso|来源=kind|您的意见=chinese", "|您的意见|提交答卷时间|"),
    "Apify TikTok": ("csv", "authorMeta/name=handle|authorMeta/signature=prose|text=post|musicMeta/musicAuthor=person|createTimeISO=iso|webVideoUrl=url", "|text|createTimeISO|authorMeta/name"),
    "Discord": ("csv", "AuthorID=id|Author=handle|Date=iso|Content=post|Attachments=url|Reactions=", "|Content|Date|Author"),
    "Zeeschuimer TikTok": ("jsonl", "item_id=id|timestamp_collected=otherepoch|source_platform=kind|data.id=id|data.desc=post|data.createTime=epoch|data.author.uniqueId=handle|data.author.signature=prose|data.music.title=title|data.music.authorName=person|data.challenges=list", "|data.desc|data.createTime|data.author.uniqueId"),
    "Zeeschuimer X": ("jsonl", "item_id=id|timestamp_collected=otherepoch|data.core.user_results.result.legacy.created_at=other|data.core.user_results.result.legacy.description=prose|data.core.user_results.result.legacy.screen_name=handle|data.legacy.created_at=iso|data.legacy.full_text=post|data.legacy.in_reply_to_screen_name=handle|data.quoted_status_result.result.legacy.full_text=prose", "|data.legacy.full_text|data.legacy.created_at|data.core.user_results.result.legacy.screen_name"),
    "YouTube": ("items", "id=code|snippet.videoId=code|snippet.topLevelComment.snippet.textDisplay=same|snippet.topLevelComment.snippet.textOriginal=post|snippet.topLevelComment.snippet.authorDisplayName=handle|snippet.topLevelComment.snippet.authorChannelUrl=url|snippet.topLevelComment.snippet.publishedAt=iso|snippet.topLevelComment.snippet.updatedAt=other", "|snippet.topLevelComment.snippet.textOriginal|snippet.topLevelComment.snippet.publishedAt|snippet.topLevelComment.snippet.authorDisplayName"),
    "App Store": ("feed.entry", "author.uri.label=url|author.name.label=handle|updated.label=iso|im:rating.label=n|id.label=id|title.label=title|content.label=post|content.attributes.type=kind", "title.label|content.label|updated.label|author.name.label"),
    "Shopee": ("data.ratings", "itemid=id|ctime=epoch|mtime=otherepoch|userid=id|comment=post|author_username=handle|product_items=list|ItemRatingReply.comment=prose|ItemRatingReply.ctime=otherepoch", "|comment|ctime|author_username"),
    "Slack": ("", "type=kind|user=code|text=post|ts=epoch|thread_ts=otherepoch|edited.ts=otherepoch|user_profile.real_name=person|blocks=list", "|text|ts|user"),
    "Facebook Graph": ("data", "id=code|created_time=iso|message=post|story=prose|from.name=person|from.id=id", "|message|created_time|from.name"),
    "Bios": ("csv", "user_name=person|user_location=country|user_description=prose|user_created=other|posted=iso|words=post", "|words|posted|user_name"),
    "Steam": ("reviews", "recommendationid=id|author.steamid=id|author.playtime_forever=n|author.last_played=otherepoch|language=kind|review=post|timestamp_created=epoch|timestamp_updated=otherepoch|developer_response=prose", "|review|timestamp_created|author.steamid"),
    "Tripadvisor": ("", "id=id|url=url|title=title|lang=kind|publishedDate=iso|travelDate=other|text=post|user.username=handle|user.userLocation.name=country|ownerResponse.text=prose|ownerResponse.publishedDate=other|placeInfo.name=place", "title|text|publishedDate|user.username"),
    "LimeSurvey": ("csv", "id=n|submitdate=later|lastpage=n|startlanguage=kind|seed=id|startdate=iso|datestamp=later|G01Q01=likert|G01Q02=post", "|G01Q02|submitdate|"),
    "Brandwatch": ("csv", "Query Id=id|Query Name=kind|Date=iso|Title=same|Snippet=same|Url=url|Sentiment=kind|Country=country|Author=handle|Full Name=person|Full Text=post|Thread Author=handle|Added=other", "|Full Text|Date|Author"),
    "Zendesk": ("tickets", "id=n|created_at=iso|updated_at=other|subject=title|raw_subject=title|description=post|status=kind|requester_id=id|assignee_id=id|via.channel=kind", "subject|description|created_at|requester_id"),
    "Reddit listing": ("data.children", "kind=kind|data.subreddit=kind|data.link_title=prose|data.author=handle|data.author_flair_text=short|data.body=post|data.body_html=same|data.created_utc=epoch|data.edited=otherepoch", "|data.body|data.created_utc|data.author"),
    "Amazon, older": ("jsonl", "reviewerID=code|asin=code|reviewerName=person|reviewText=post|overall=n|summary=title|unixReviewTime=epoch", "summary|reviewText|unixReviewTime|reviewerID"),
    "Apify Instagram": ("csv", "id=id|postUrl=url|text=post|ownerUsername=handle|ownerProfilePicUrl=url|timestamp=iso|likesCount=n|replies/0/text=prose|replies/0/ownerUsername=handle", "|text|timestamp|ownerUsername"),
    "Datafiniti": ("csv", "id=code|dateAdded=other|name=product|categories=prose|reviews.date=iso|reviews.dateSeen=other|reviews.rating=n|reviews.text=post|reviews.title=title|reviews.userCity=country|reviews.username=handle", "reviews.title|reviews.text|reviews.date|reviews.username"),
    "Indonesian form": ("csv", "Cap waktu=iso|Nama Lengkap=person|Asal=country|Seberapa puas Anda dengan layanan kami?=likert|Kritik dan saran=post", "|Kritik dan saran|Cap waktu|Nama Lengkap"),
    "Outscraper": ("csv", "query=place|name=place|google_id=code|author_link=url|author_title=person|author_id=id|review_text=post|owner_answer=prose|owner_answer_timestamp=otherepoch|review_rating=n|review_timestamp=epoch|review_datetime_utc=us", "|review_text|review_timestamp|author_id"),
}  # fmt: skip


def nested(row):
    record = {}
    for name, value in row.items():
        *steps, last = name.split(".")
        inner = record
        for step in steps:
            inner = inner.setdefault(step, {})
        inner[last] = value
    return record


def saved(place, rows):
    if place == "csv":
        writer = csv.DictWriter(file := io.StringIO(), list(rows[0]))
        writer.writeheader()
        writer.writerows(rows)
        return "a.csv", file.getvalue()
    records = list(map(nested, rows))
    if place == "jsonl":
        return "a.jsonl", "\n".join(map(json.dumps, records))
    page = nested({"status": "The request was handled", "filters": [{"name": "all"}], place: records})
    return "a.json", json.dumps(page if place else records, indent=1)


@pytest.mark.parametrize("size", [3, 40])
@pytest.mark.parametrize("layout", LAYOUTS)
def test_layouts(read, layout, size):
    place, columns, expected = LAYOUTS[layout]
    size = max(size, 12) if layout == "Typeform" else size  # three short answers look like choices
    kinds = dict(column.split("=") for column in columns.split("|"))
    rows = [{name: cell(kind, row) for name, kind in kinds.items()} for row in range(size)]
    title, text, time, author = expected.split("|")
    batch = read(*saved(place, rows))
    assert batch.texts == [f"{row[title]}\n{row[text]}" if title else row[text] for row in rows]
    assert batch.column("author") == ([str(row[author]) for row in rows] if author else None)
    assert batch.column("time") == ([str(row[time]) for row in rows] if time else None)
